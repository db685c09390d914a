package cardgrader;

import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.util.HashMap;
import java.util.Map;

/** Charges time to lanes by sampling, so that the calls themselves never read a clock. */
final class Watchdog extends Thread {
    private static final long TICK_MILLIS = 25;

    /** Pays for all processor time, that of threads left running included. */
    volatile Lane lane;
    volatile boolean inPlayer;

    private final Runner runner;
    private final double callSeconds;
    private final Thread main = Thread.currentThread();
    // The JVM's own compiler and collector threads are in another group, and cost nothing.
    private final ThreadGroup players = Thread.currentThread().getThreadGroup();
    private Map<Thread, Long> used = new HashMap<>();

    Watchdog(Runner runner, double callSeconds) {
        super(Thread.currentThread().getThreadGroup().getParent(), "watchdog");
        this.runner = runner;
        this.callSeconds = callSeconds;
        setDaemon(true);
    }

    @Override
    public void run() {
        ThreadMXBean clocks = ManagementFactory.getThreadMXBean();
        spentSinceLastTick(clocks);
        Lane before = null;
        while (true) {
            try {
                Thread.sleep(TICK_MILLIS);
                Lane current = lane;
                double spent = spentSinceLastTick(clocks);
                // A thread that waits for a busy core is still runnable, and pays nothing.
                boolean asleep = inPlayer && main.getState() != State.RUNNABLE;
                if (current != null && before != null) {
                    charge(current, asleep ? Math.max(spent, TICK_MILLIS / 1e3) : spent);
                }
                before = current;
            } catch (InterruptedException | OutOfMemoryError disturbed) {
                // Student code can cause both. Neither may stop the watch.
                continue;
            }
        }
    }

    @SuppressWarnings("deprecation") // threadId() needs Java 19.
    private double spentSinceLastTick(ThreadMXBean clocks) {
        Thread[] threads = new Thread[players.activeCount() + 4];
        int count = players.enumerate(threads);
        Map<Thread, Long> now = new HashMap<>();
        long nanos = 0;
        for (int i = 0; i < count; i++) {
            long total = clocks.getThreadCpuTime(threads[i].getId());
            now.put(threads[i], total);
            nanos += Math.max(0, total - used.getOrDefault(threads[i], 0L));
        }
        used = now;
        return nanos / 1e9;
    }

    private void charge(Lane payer, double spent) {
        int calls = payer.calls;
        payer.bank = Math.min(runner.bank, payer.bank + (calls - payer.callsPaid) * callSeconds);
        payer.callsPaid = calls;
        if (payer.startBank > 0 && payer.method.equals(Lane.CONSTRUCTOR)) {
            payer.startBank -= spent;
        } else {
            payer.bank -= spent;
        }
        if (payer.bank < 0) {
            runner.dieHere("timeout", inPlayer ? "" : "A thread kept running between calls.");
        }
    }
}
