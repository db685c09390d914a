package cardgrader.junit;

import java.time.Duration;
import java.util.concurrent.locks.LockSupport;

/**
 * Stops a test, or one call of the player, that goes on for too long. It counts processor time and
 * time spent idle, so that a busy machine fails nobody.
 */
public final class Clock implements Runnable {
    static final int HUNG = 124;
    static final int TICK_MS = 100;
    private static final int IDLE_MS = 50;
    private static final int GRACE_MS = 2000;

    /** Null between tests. */
    static volatile Span test;
    /** Null outside the player. */
    static volatile Span call;
    /** The most that anything in this run has used of its limit, in milliseconds. */
    static volatile long slowest;

    private static volatile boolean stopping;
    private static volatile boolean sweeping;
    private final Thread main = Thread.currentThread();

    static final class Span {
        private final long limit;
        private long began = -1;
        private long worked;
        private long idle;
        volatile boolean overdue;

        Span(long limit) {
            this.limit = limit;
        }

        /** Returns the milliseconds by which it is over its limit. */
        private long tick(long now) {
            began = began < 0 ? now : began;
            if (Host.awaited || now - worked > IDLE_MS) {
                worked = now;
                idle = 0;
            }
            idle += TICK_MS;
            long used = Math.max(idle, worked - began);
            slowest = Math.max(slowest, used);
            overdue |= used > limit;
            return used - limit;
        }
    }

    /** Every loop of the team's calls this. Ending the process instead would cost a new compile. */
    public static void poll() {
        if (sweeping || stopping && (isOverdue(test) || isOverdue(call))) {
            throw new Error("It takes too long.");
        }
    }

    /** Between runs: a thread that a test left looping would use up the time of all the others. */
    static void endStrayThreads() {
        Thread[] threads = new Thread[Thread.activeCount()];
        sweeping = true;
        for (int at = Thread.enumerate(threads) - 1; at >= 0; at--) {
            if (threads[at] != Thread.currentThread() && threads[at].getState() == Thread.State.RUNNABLE) {
                LockSupport.parkNanos(IDLE_MS * 1_000_000L);
            }
        }
        sweeping = false;
    }

    static boolean isOverdue(Span span) {
        return span != null && span.overdue;
    }

    @Override
    public void run() {
        while (true) {
            LockSupport.parkNanos(TICK_MS * 1_000_000L);
            long now = ProcessHandle.current().info().totalCpuDuration().orElse(Duration.ZERO).toMillis();
            Span running = test;
            Span inner = call;
            if (running != null && running.tick(now) > GRACE_MS) {
                Runtime.getRuntime().halt(HUNG);
            }
            if (inner != null) {
                inner.tick(now);
            }
            stopping = isOverdue(test) || isOverdue(call);
            if (stopping) {
                main.interrupt();
            }
        }
    }
}
