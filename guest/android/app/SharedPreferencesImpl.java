package android.app;

import android.content.SharedPreferences;
import android.os.Handler;
import android.os.Looper;
import java.io.File;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.WeakHashMap;

@SuppressWarnings("unchecked")
final class SharedPreferencesImpl implements SharedPreferences {
    private final File mFile;
    private final Map<String, Object> mMap;
    private final Set<OnSharedPreferenceChangeListener> mListeners = Collections.newSetFromMap(new WeakHashMap<>());

    SharedPreferencesImpl(File file) {
        mFile = file;
        mMap = PreferencesFile.read(file);
    }

    @Override
    public synchronized String getString(String key, String fallback) {
        return (String) mMap.getOrDefault(key, fallback);
    }

    @Override
    public synchronized Set<String> getStringSet(String key, Set<String> fallback) {
        return (Set<String>) mMap.getOrDefault(key, fallback);
    }

    @Override
    public synchronized int getInt(String key, int fallback) {
        return (Integer) mMap.getOrDefault(key, fallback);
    }

    @Override
    public synchronized long getLong(String key, long fallback) {
        return (Long) mMap.getOrDefault(key, fallback);
    }

    @Override
    public synchronized float getFloat(String key, float fallback) {
        return (Float) mMap.getOrDefault(key, fallback);
    }

    @Override
    public synchronized boolean getBoolean(String key, boolean fallback) {
        return (Boolean) mMap.getOrDefault(key, fallback);
    }

    @Override
    public synchronized Map<String, ?> getAll() {
        return new HashMap<>(mMap);
    }

    @Override
    public synchronized boolean contains(String key) {
        return mMap.containsKey(key);
    }

    @Override
    public Editor edit() {
        return new Changes();
    }

    @Override
    public synchronized void registerOnSharedPreferenceChangeListener(OnSharedPreferenceChangeListener listener) {
        mListeners.add(listener);
    }

    @Override
    public synchronized void unregisterOnSharedPreferenceChangeListener(OnSharedPreferenceChangeListener listener) {
        mListeners.remove(listener);
    }

    /** A null value removes its key. */
    private synchronized boolean store(boolean clears, Map<String, Object> changes) {
        if (clears) mMap.clear();
        List<String> changed = new ArrayList<>();
        changes.forEach((key, value) -> {
            if (!Objects.equals(value, value == null ? mMap.remove(key) : mMap.put(key, value))) changed.add(key);
        });
        for (OnSharedPreferenceChangeListener listener : mListeners) {
            Handler main = new Handler(Looper.getMainLooper());
            for (String key : changed) main.post(() -> listener.onSharedPreferenceChanged(this, key));
        }
        return PreferencesFile.write(mFile, mMap);
    }

    private final class Changes implements Editor {
        private final Map<String, Object> changes = new HashMap<>();
        private boolean clears;

        private synchronized Editor put(String key, Object value) {
            changes.put(key, value);
            return this;
        }

        @Override
        public Editor putString(String key, String value) {
            return put(key, value);
        }

        @Override
        public Editor putStringSet(String key, Set<String> value) {
            return put(key, value == null ? null : new HashSet<>(value));
        }

        @Override
        public Editor putInt(String key, int value) {
            return put(key, value);
        }

        @Override
        public Editor putLong(String key, long value) {
            return put(key, value);
        }

        @Override
        public Editor putFloat(String key, float value) {
            return put(key, value);
        }

        @Override
        public Editor putBoolean(String key, boolean value) {
            return put(key, value);
        }

        @Override
        public Editor remove(String key) {
            return put(key, null);
        }

        @Override
        public synchronized Editor clear() {
            clears = true;
            return this;
        }

        @Override
        public synchronized boolean commit() {
            boolean isWritten = store(clears, changes);
            changes.clear();
            clears = false;
            return isWritten;
        }

        @Override
        public void apply() {
            commit();
        }
    }
}
