package android.os;

/** The one process, with fixed ids so that runs are alike. */
public class Process {
    public static final int FIRST_APPLICATION_UID = 10000;
    public static final int SYSTEM_UID = 1000;
    public static final int THREAD_PRIORITY_DEFAULT = 0;
    public static final int THREAD_PRIORITY_BACKGROUND = 10;

    private static final int PID = 4000;
    private static final int KILLED = 128 + 9;
    private static final ThreadLocal<Integer> PRIORITY = ThreadLocal.withInitial(() -> THREAD_PRIORITY_DEFAULT);

    public static final int myPid() {
        return PID;
    }

    public static final int myTid() {
        return PID - 1 + (int) Thread.currentThread().getId();
    }

    public static final int myUid() {
        return FIRST_APPLICATION_UID;
    }

    /** It is remembered, but does not change the order in which threads run. */
    public static final void setThreadPriority(int priority) {
        PRIORITY.set(priority);
    }

    public static final void killProcess(int pid) {
        if (pid == PID) Runtime.getRuntime().halt(KILLED);
    }
}
