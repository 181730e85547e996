package android.view;

import android.content.ContextWrapper;

/** Activity's superclass. It has no themes. */
public class ContextThemeWrapper extends ContextWrapper {
    public ContextThemeWrapper() {
        super(null);
    }
}
