package cardgrader;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.TreeMap;

/** Runs Java players for the host. {@code grader/runtime/protocol.py} describes the messages. */
public final class Runner {
    private static final int OPEN = 1;
    private static final int CLOSE = 2;
    private static final int LONGEST_TRACE = 12;
    private static final int LONGEST_MESSAGE = 500;
    /** Other lanes may have used these up, so the host must see it again in a fresh sandbox. */
    private static final List<String> SHARED_RESOURCES = List.of(
            "No space left", "Too many open files", "temporarily unavailable", "native thread");

    double bank;

    private final Wire wire = new Wire();
    private final Thread main = Thread.currentThread();
    private final Map<String, byte[]> api = new TreeMap<>();
    private final Map<String, String> sources = new LinkedHashMap<>();
    private final Map<String, byte[]> classes = new TreeMap<>();
    private final Lane[] lanes = new Lane[1 << 16];
    private Watchdog watchdog;
    private ClassLoader apiLoader;
    private Constructor<? extends Adapter> adapters;
    private ClassLoader sharedLoader;
    private double start;
    /** Freed to make room for reporting an OutOfMemoryError. */
    private byte[] reserve = new byte[1 << 20];

    private Runner() throws IOException {
    }

    public static void main(String[] arguments) {
        try {
            new Runner().serve();
        } catch (Throwable failure) {
            failure.printStackTrace();
        } finally {
            Runtime.getRuntime().halt(1);
        }
    }

    private void serve() throws IOException {
        loadApi(wire.read());
        wire.write('H', Integer.toString(Runtime.version().feature()).getBytes());
        load(wire.read());
        while (true) {
            try {
                wire.write('A', step(watchdog.betweenTurns(wire)));
            } catch (OutOfMemoryError full) {
                reserve = null;
                dieHere("out_of_memory", full.toString(), false);
            }
        }
    }

    private void loadApi(byte[] payload) throws IOException {
        List<byte[]> fields = Wire.fields(payload, 1, payload.length);
        for (int i = 0; i < fields.size(); i += 2) {
            // A player may take its chances from the course's classes, as by shuffling a hand.
            api.put(text(fields.get(i)), Seeding.apply(fields.get(i + 1)));
        }
        apiLoader = new MemoryLoader(api, Runner.class.getClassLoader());
        main.setContextClassLoader(apiLoader);
        if (api.isEmpty()) {
            return; // This sandbox is here to compile one.
        }
        try {
            Class<?> type = Class.forName("cardgrader.GameAdapter", true, apiLoader);
            adapters = type.asSubclass(Adapter.class).getConstructor(Lane.class);
        } catch (ReflectiveOperationException | ClassCastException | LinkageError failure) {
            Throwable cause = failure.getCause() == null ? failure : failure.getCause();
            die(Map.of("code", "exception", "message", shorten(cause.toString())));
        }
    }

    private void load(byte[] payload) throws IOException {
        List<byte[]> fields = Wire.fields(payload, 1, payload.length);
        String[] settings = text(fields.get(0)).split(" ");
        Map<String, byte[]> data = new LinkedHashMap<>();
        for (int i = 1; i < fields.size(); i += 2) {
            String name = text(fields.get(i));
            if (name.startsWith("//")) {
                data.put(name.substring(2), fields.get(i + 1));
            } else if (name.startsWith("/")) {
                classes.put(name.substring(1), fields.get(i + 1));
            } else {
                sources.put(name, text(fields.get(i + 1)));
            }
        }
        watchdog = new Watchdog(this, Double.parseDouble(settings[0]),
                Double.parseDouble(settings[6]));
        watchdog.start();
        Map<String, Object> reply = classes.isEmpty() ? compile(settings[3]) : Map.of();
        for (Map.Entry<String, byte[]> compiled : classes.entrySet()) {
            compiled.setValue(Seeding.apply(compiled.getValue()));
        }
        for (Map.Entry<String, byte[]> file : data.entrySet()) {
            DataFiles.install(file.getKey().split("\0"), file.getValue());
        }
        MemoryLoader loader = new MemoryLoader(classes, apiLoader);
        sharedLoader = loader.isStateless() ? loader : null;
        bank = Double.parseDouble(settings[1]);
        start = Double.parseDouble(settings[2]);
        takeStandardStreams(Integer.parseInt(settings[4]));
        Runtime.getRuntime().addShutdownHook(new Thread() {
            @Override
            public void run() {
                dieHere("exited", "The player called System.exit.", true);
            }
        });
        wire.write('L', Json.bytes(reply));
    }

    private Map<String, Object> compile(String seconds) throws IOException {
        Lane account = new Lane(null, "", "", 0, false);
        account.startBank = Double.parseDouble(seconds);
        watchdog.lane = account;
        List<Object> errors = List.of();
        try {
            errors = TeamCompiler.compile(sources, api, classes);
        } catch (RuntimeException | VirtualMachineError failure) {
            Throwable cause = failure.getCause() == null ? failure : failure.getCause();
            if (!(cause instanceof VirtualMachineError)) {
                throw failure;
            }
            reserve = null;
            dieHere("out_of_memory", cause.toString(), false);
        }
        watchdog.lane = null;
        Map<String, Object> encoded = new HashMap<>();
        for (Map.Entry<String, byte[]> compiled : classes.entrySet()) {
            encoded.put(compiled.getKey(), Base64.getEncoder().encodeToString(compiled.getValue()));
        }
        return Map.of("errors", errors, "classes", encoded);
    }

    private void takeStandardStreams(int limit) {
        PrintStream printer = new PrintStream(new OutputStream() {
            @Override
            public void write(int value) {
                write(new byte[] {(byte) value}, 0, 1);
            }

            @Override
            public void write(byte[] bytes, int from, int length) {
                Lane lane = watchdog.lane;
                if (lane != null) {
                    lane.print(bytes, from, length, limit);
                }
            }
        }, false, StandardCharsets.UTF_8) {
            @Override
            public void close() {
                // One player object closing its output must not silence the others.
            }
        };
        System.setOut(printer);
        System.setErr(printer);
        System.setIn(new ByteArrayInputStream(new byte[0]));
    }

    private byte[] step(byte[] payload) throws IOException {
        ByteArrayOutputStream reply = new ByteArrayOutputStream();
        DataOutputStream answers = new DataOutputStream(reply);
        List<Object> notes = new ArrayList<>();
        ByteBuffer entries = ByteBuffer.wrap(payload, 1, payload.length - 1);
        int stepNumber = entries.getInt();
        while (entries.hasRemaining()) {
            int action = entries.get();
            int number = entries.getChar();
            int size = entries.getInt();
            int from = entries.position();
            entries.position(from + size);
            if (action == OPEN) {
                lanes[number] = open(Wire.fields(payload, from, from + size));
                watchdog.openLanes++;
            } else if (action == CLOSE) {
                watchdog.openLanes--;
                lanes[number] = null;
            } else {
                answers.writeInt(visit(number, payload, from, from + size, notes));
                if (lanes[number].wideAnswer != null) {
                    String digits = "0" + HexFormat.of().formatHex(lanes[number].wideAnswer);
                    notes.add(Map.of("place", answers.size() / 4 - 1, "wide", digits));
                    lanes[number].wideAnswer = null;
                }
            }
        }
        if (!notes.isEmpty()) {
            reply.write(Json.bytes(notes));
        }
        return ByteBuffer.allocate(20 + reply.size()).putInt(stepNumber)
                .putDouble(watchdog.seconds).putLong(watchdog.calls).put(reply.toByteArray()).array();
    }

    private Lane open(List<byte[]> fields) {
        ClassLoader loader =
                sharedLoader != null ? sharedLoader : new MemoryLoader(classes, apiLoader);
        long seed = new BigInteger(text(fields.get(2))).longValue();
        Lane lane = new Lane(loader, text(fields.get(0)), text(fields.get(1)), mixed(seed),
                text(fields.get(3)).equals("1"));
        lane.bank = bank;
        lane.startBank = start;
        return lane;
    }

    /** Neighboring seeds would start {@code java.util.Random} with nearly the same numbers. */
    private static long mixed(long seed) {
        return new SplittableRandom(seed).nextLong();
    }

    private int visit(int number, byte[] events, int from, int to, List<Object> notes) {
        Lane lane = lanes[number];
        watchdog.lane = lane;
        watchdog.inPlayer = true;
        LaneRandom.active = lane.random;
        int calls = lane.calls;
        try {
            if (lane.adapter == null) {
                lane.adapter = adapters.newInstance(lane);
            }
            int answer = lane.adapter.play(events, from, to);
            if (lane.keepOutput && !lane.output().isEmpty()) {
                notes.add(Map.of("lane", number, "printed", lane.output()));
            }
            return answer;
        } catch (Throwable thrown) {
            Map<String, Object> report = explain(thrown);
            report.put("lane", number);
            notes.add(report);
            return 0;
        } finally {
            Thread.interrupted(); // Or one lane's interrupt would reach the next.
            watchdog.inPlayer = false;
            watchdog.calls += lane.calls - calls;
        }
    }

    private Map<String, Object> explain(Throwable thrown) {
        while ((thrown instanceof InvocationTargetException
                || thrown instanceof ExceptionInInitializerError) && thrown.getCause() != null) {
            thrown = thrown.getCause();
        }
        if (thrown instanceof BadAnswer bad) {
            Map<String, Object> report = report(bad.code, "", new StackTraceElement[0]);
            report.put("answer", shorten(bad.getMessage()));
            return report;
        }
        if (thrown instanceof OutOfMemoryError) {
            reserve = null;
        }
        String message;
        try {
            message = thrown.toString().strip();
        } catch (RuntimeException | StackOverflowError unprintable) {
            message = thrown.getClass().getName();
        }
        Map<String, Object> report = report("exception", message, thrown.getStackTrace());
        for (String resource : SHARED_RESOURCES) {
            if (message.contains(resource)) {
                die(report);
            }
        }
        if (thrown instanceof OutOfMemoryError) {
            report.put("code", "out_of_memory");
            die(report);
        }
        return report;
    }

    private Map<String, Object> report(String code, String message, StackTraceElement[] stack) {
        Lane lane = watchdog.lane;
        List<String> paths = new ArrayList<>(sources.keySet());
        List<Object> trace = new ArrayList<>();
        for (StackTraceElement frame : stack) {
            if (classes.containsKey(frame.getClassName()) && trace.size() < LONGEST_TRACE) {
                String file = paths.get(Integer.parseInt(frame.getFileName().replace(".java", "")));
                int line = Math.max(frame.getLineNumber(), 1);
                trace.add(Map.of("file", file, "line", line, "text", frame.getMethodName()));
            }
        }
        List<Object> call = new ArrayList<>(List.of(lane.method));
        for (Object argument : lane.arguments) {
            call.add(String.valueOf(argument));
        }
        return new HashMap<>(Map.of("code", code, "message", shorten(message), "trace", trace,
                "call", call, "heard", lane.heard, "printed", lane.output()));
    }

    /** Ends the sandbox, reporting where the player is now. Any thread may call this. */
    void dieHere(String code, String message, boolean attributable) {
        try {
            Map<String, Object> lastWords = report(code, message, main.getStackTrace());
            lastWords.put("attributable", attributable ? 1 : 0);
            lastWords.put("asleep", watchdog.lane.slept > bank / 2 ? 1 : 0);
            die(lastWords);
        } finally {
            Runtime.getRuntime().halt(1);
        }
    }

    void dieBetweenTurns() {
        die(Map.of("code", "timeout", "attributable", 1,
                "message", "A thread of the player kept working between its turns."));
    }

    private void die(Map<String, Object> lastWords) {
        try {
            wire.write('X', Json.bytes(lastWords));
        } catch (IOException hostIsGone) {
            // Nobody is left to tell.
        } finally {
            Runtime.getRuntime().halt(1);
        }
    }

    static String shorten(String text) {
        return text.substring(0, Math.min(text.length(), LONGEST_MESSAGE));
    }

    private static String text(byte[] bytes) {
        return new String(bytes, StandardCharsets.UTF_8);
    }
}
