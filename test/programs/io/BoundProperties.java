// The part of java.beans that Android has.
import java.beans.*;

public class BoundProperties {
    public static void main(String[] args) {
        PropertyChangeSupport properties = new PropertyChangeSupport("bean");
        properties.addPropertyChangeListener("size", System.out::println);
        properties.firePropertyChange("size", 1, 2);
        properties.firePropertyChange("size", 2, 2);
        properties.firePropertyChange("other", 1, 2);
        properties.fireIndexedPropertyChange("size", 3, "a", "b");
        System.out.println(((PropertyChangeListenerProxy) properties.getPropertyChangeListeners()[0]).getPropertyName());
    }
}
