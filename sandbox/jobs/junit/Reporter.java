package cardgrader.junit;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.support.descriptor.MethodSource;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.TestPlan;

/** Tells the host as each test begins and ends. */
final class Reporter implements TestExecutionListener {
    private final Map<String, String> origins;
    private final Map<String, Object> request;
    private final List<String> skip;
    private final Map<String, String> cases = new HashMap<>();
    private TestPlan plan;
    /** The host wanted only the first failure, and has had it. */
    boolean isSatisfied;

    Reporter(Map<String, String> origins, Map<String, Object> request) {
        this.origins = origins;
        this.request = request;
        skip = Host.as(request.get("skip"));
    }

    /** {@code within} is what can be skipped: for one case of a method, the method. */
    void begin(String id, String within, String name, boolean isTest) {
        Hooks.begin(id, (int) request.get("seed"));
        // JUnit cannot leave out one case, so one that is known to hang is cut short.
        boolean unwanted = isSatisfied || skip.contains(id);
        Clock.test = new Clock.Span(unwanted ? Clock.TICK_MS : (int) request.get("test_ms"));
        Host.tell(Map.of("kind", "begin", "id", id, "unit", within, "name", name, "is_test", isTest,
                "reached", Subject.takeEntered()));
    }

    void end(String id, String outcome, Throwable thrown) {
        List<Object> trace = new ArrayList<>();
        Throwable cause = thrown;
        for (int depth = 0; cause != null && depth < 4; depth++, cause = cause.getCause()) {
            for (StackTraceElement frame : cause.getStackTrace()) {
                if (origins.containsKey(frame.getClassName()) && frame.getLineNumber() > 0) {
                    trace.add(List.of(origins.get(frame.getClassName()), frame.getLineNumber()));
                }
            }
        }
        String message = thrown == null ? "" : thrown.toString();
        String late = isSatisfied ? "skipped" : "hung"; // Being cut short is no failure.
        String ending = Clock.isOverdue(Clock.test) ? late : Hooks.exited ? "exited" : outcome;
        Clock.test = new Clock.Span((int) request.get("test_ms")); // For whatever cleans up.
        Thread.interrupted();
        boolean isNewFailure = thrown != null && !ending.equals("skipped") && !skip.contains(id);
        isSatisfied |= request.get("sabotage") != null && isNewFailure;
        Host.tell(Map.of("kind", "end", "id", id, "outcome", ending, "reached", Subject.takeEntered(),
                "message", message.substring(0, Math.min(message.length(), 500)),
                "trace", trace.subList(0, Math.min(trace.size(), 30)),
                "asserted", thrown instanceof AssertionError));
        Hooks.exited = false;
    }

    @Override
    public void testPlanExecutionStarted(TestPlan started) {
        plan = started;
        cases.clear();
    }

    @Override
    public void dynamicTestRegistered(TestIdentifier test) {
        String parent = test.getParentId().orElseThrow();
        cases.put(test.getUniqueId(), cases.getOrDefault(parent, parent));
    }

    @Override
    public void executionStarted(TestIdentifier test) {
        String id = test.getUniqueId();
        if (test.getParentId().isPresent()) {
            begin(id, cases.getOrDefault(id, id), name(test), test.isTest());
        }
    }

    @Override
    public void executionSkipped(TestIdentifier test, String reason) {
        begin(test.getUniqueId(), test.getUniqueId(), name(test), true);
        end(test.getUniqueId(), "skipped", null);
    }

    @Override
    public void executionFinished(TestIdentifier test, TestExecutionResult result) {
        String outcome = switch (result.getStatus()) {
            case SUCCESSFUL -> "passed";
            case ABORTED -> "skipped";
            case FAILED -> "failed";
        };
        if (test.getParentId().isPresent()) {
            end(test.getUniqueId(), outcome, result.getThrowable().orElse(null));
        }
    }

    private String name(TestIdentifier test) {
        if (cases.containsKey(test.getUniqueId())) {
            return name(plan.getParent(test).orElseThrow()) + " " + test.getDisplayName();
        }
        if (test.getSource().orElse(null) instanceof MethodSource method) {
            String owner = method.getClassName().substring(method.getClassName().lastIndexOf('.') + 1).replace('$', '.');
            boolean numbered = test.getDisplayName().startsWith(method.getMethodName() + "[");
            return owner + "." + (numbered ? test.getDisplayName() : method.getMethodName());
        }
        return test.getDisplayName();
    }
}
