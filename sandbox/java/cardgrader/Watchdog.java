package cardgrader;

import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.util.IdentityHashMap;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;

/** Charges time to lanes by sampling, so that the calls themselves never read a clock. */
final class Watchdog extends Thread {
    private static final long TICK_MILLIS = 25;
    /** More than one block has. A timeout among so many is only ever tried again. */
    private static final int MANY_LANES = 6;

    /** The share of a core that a player's threads may use between turns. */
    private static final double IDLE_SHARE = 0.1;

    /** Pays for all processor time, that of threads left running included. */
    volatile Lane lane;
    volatile boolean inPlayer;
    volatile int openLanes;
    /** Of all lanes together. */
    volatile double seconds;
    volatile long calls;

    /** For the host, with no thread of the player's running. */
    private volatile boolean waiting;
    private volatile int steps;
    private final Runner runner;
    private final ThreadMXBean clocks = ManagementFactory.getThreadMXBean();
    private final double callSeconds;
    private final Thread main = Thread.currentThread();
    // The JVM's own compiler and collector threads are in another group, and cost nothing.
    private final ThreadGroup players = Thread.currentThread().getThreadGroup();
    private Map<Thread, Long> used = Map.of();
    private double spentBetweenTurns;
    private final double sharedBank;
    private double sharedLeft;
    private long callsPaid;

    Watchdog(Runner runner, double callSeconds, double sharedBank) {
        super(Thread.currentThread().getThreadGroup().getParent(), "watchdog");
        this.runner = runner;
        this.callSeconds = callSeconds;
        this.sharedBank = sharedBank;
        this.sharedLeft = sharedBank;
        setDaemon(true);
    }

    @Override
    public void run() {
        spentSinceLastTick();
        Lane before = null;
        int stepsAtLastTick = -1;
        while (true) {
            try {
                Thread.sleep(waiting && openLanes >= MANY_LANES ? longTick() : TICK_MILLIS);
                if (waiting && steps == stepsAtLastTick) {
                    LockSupport.park(); // A pool holds dozens of idle sandboxes.
                }
                stepsAtLastTick = steps;
                Lane current = lane;
                double spent = spentSinceLastTick();
                // A thread that waits for a busy core is still runnable, and pays nothing.
                boolean asleep = inPlayer && !anyRunnable();
                if (current != null && before != null) {
                    current.slept += asleep ? TICK_MILLIS / 1e3 : 0;
                    charge(current, asleep ? Math.max(spent, TICK_MILLIS / 1e3) : spent);
                }
                before = current;
            } catch (InterruptedException | OutOfMemoryError disturbed) {
                // Student code can cause both. Neither may stop the watch.
                continue;
            }
        }
    }

    /** Waits for the host, and stops a player whose threads keep working meanwhile. */
    byte[] betweenTurns(Wire wire) throws IOException {
        if (players.activeCount() < 2) {
            waiting = true;
            byte[] payload = wire.read();
            waiting = false;
            steps++;
            LockSupport.unpark(this);
            return payload;
        }
        long began = System.nanoTime();
        Map<Thread, Long> before = threadTimes();
        byte[] payload = wire.read();
        Map<Thread, Long> after = threadTimes();
        after.remove(main);
        double allowed = IDLE_SHARE * (System.nanoTime() - began) / 1e9;
        spentBetweenTurns = Math.max(0, spentBetweenTurns + seconds(before, after) - allowed);
        if (spentBetweenTurns > runner.bank) {
            runner.dieBetweenTurns();
        }
        return payload;
    }

    /** For a runner that mostly waits: in a large class, dozens would tick for nothing. */
    private long longTick() {
        return (long) Math.max(TICK_MILLIS, Math.min(200, 100 * runner.bank));
    }

    private boolean anyRunnable() {
        for (Thread thread : used.keySet()) {
            if (thread.getState() == State.RUNNABLE) {
                return true;
            }
        }
        return false;
    }

    private double spentSinceLastTick() {
        Map<Thread, Long> before = used;
        used = threadTimes();
        return seconds(before, used);
    }

    @SuppressWarnings("deprecation") // threadId() needs Java 19.
    private Map<Thread, Long> threadTimes() {
        Thread[] threads = new Thread[players.activeCount() + 4];
        Map<Thread, Long> times = new IdentityHashMap<>();
        for (int i = players.enumerate(threads) - 1; i >= 0; i--) {
            times.put(threads[i], clocks.getThreadCpuTime(threads[i].getId()));
        }
        return times;
    }

    private static double seconds(Map<Thread, Long> before, Map<Thread, Long> after) {
        long nanos = 0;
        for (Map.Entry<Thread, Long> thread : after.entrySet()) {
            nanos += Math.max(0, thread.getValue() - before.getOrDefault(thread.getKey(), 0L));
        }
        return nanos / 1e9;
    }

    private void charge(Lane payer, double spent) {
        int made = payer.calls;
        payer.bank = Math.min(runner.bank, payer.bank + (made - payer.callsPaid) * callSeconds);
        payer.inThisCall = spent + (made == payer.callsPaid ? payer.inThisCall : 0);
        payer.callsPaid = made;
        long madeByAll = calls;
        sharedLeft = Math.min(sharedBank, sharedLeft + (madeByAll - callsPaid) * callSeconds);
        callsPaid = madeByAll;
        seconds += made > 0 ? spent : 0; // Compiling is not playing.
        if (payer.startBank > 0 && payer.method.equals(Lane.CONSTRUCTOR)) {
            payer.startBank -= spent;
        } else {
            payer.bank -= spent;
            sharedLeft -= spent;
        }
        if (payer.bank < 0 || sharedLeft < 0) {
            runner.dieHere("timeout", "", payer.inThisCall > runner.bank / 2);
        }
    }
}
