package cardgrader.junit;

import java.io.File;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.engine.JupiterTestEngine;
import org.junit.platform.engine.FilterResult;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.launcher.Launcher;
import org.junit.platform.launcher.PostDiscoveryFilter;
import org.junit.platform.launcher.core.LauncherConfig;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;
import org.junit.vintage.engine.VintageTestEngine;
import org.objectweb.asm.Type;

/** Runs a team's JUnit tests as often as the host asks. See {@code student_tests/suite.py}. */
public final class Main {
    private final Launcher launcher = LauncherFactory.create(LauncherConfig.builder()
            .enableTestEngineAutoRegistration(false)
            .enableTestExecutionListenerAutoRegistration(false)
            .addTestEngines(new JupiterTestEngine(), new VintageTestEngine())
            .build());
    private final Map<String, byte[]> classes = new HashMap<>();
    private final List<String> testClasses = new ArrayList<>();
    private final List<URL> resources = new ArrayList<>();
    private final Coverage coverage = new Coverage();
    private final Build build;
    private final ClassLoader apiLoader;
    /** The name and code of a project's class under test. */
    private Map.Entry<String, byte[]> subject;

    private Main(Map<String, Object> plan) throws Exception {
        Path api = Path.of((String) plan.get("api"));
        Hooks.decisions = Host.as(plan.get("decisions"));
        Map<String, byte[]> apiClasses = apiClasses(api, plan.get("interface"));
        apiLoader = new Loader(List.of(api.toUri().toURL()), apiClasses, Main.class.getClassLoader());
        Hooks.callMs = (int) plan.get("call_ms");
        Set<String> methods = new HashSet<>();
        if (plan.get("interface") instanceof String name) {
            Hooks.playerType = apiLoader.loadClass(name);
            for (Method method : Hooks.playerType.getMethods()) {
                methods.add(method.getName() + Type.getMethodDescriptor(method));
            }
        }
        Map<String, List<String>> tests = Host.as(plan.get("tests"));
        List<String> covered = Host.as(plan.get("covered"));
        String classPath = api + File.pathSeparator + System.getProperty("java.class.path");
        build = new Build(Host.as(plan.get("sources")), classPath);
        build.compile(tests, Host.as(plan.getOrDefault("subject_needs", List.of())));
        build.classes.forEach((name, code) -> {
            String path = build.origins.get(name);
            classes.put(name, covered.contains(path)
                    ? Rewriter.rewrite(coverage.instrument(name, code), methods)
                    : Rewriter.rewrite(code, Set.of()));
            if (path.equals(plan.get("subject")) && ("." + name).endsWith("." + plan.get("subject_class"))) {
                subject = Map.entry(name, classes.get(name));
                Subject.rewrite(subject.getValue(), null, 0);
            }
            if (tests.containsKey(path)) {
                testClasses.add(name);
            }
        });
        for (String folder : Host.<List<String>>as(plan.get("folders"))) {
            resources.add(Path.of(folder).toUri().toURL());
        }
        // JUnit's own start must not be charged to the first test.
        launcher.execute(LauncherDiscoveryRequestBuilder.request()
                .selectors(DiscoverySelectors.selectClass(WarmUp.class))
                .build());
        Thread clock = new Thread(new Clock());
        clock.setDaemon(true);
        clock.start();
    }

    public static void main(String[] arguments) throws Exception {
        System.setIn(InputStream.nullInputStream());
        System.setOut(new PrintStream(OutputStream.nullOutputStream()));
        Main main = new Main(Host.ask(Map.of("kind", "ready")));
        System.setErr(System.out);
        Map<String, Object> request = Host.ask(Map.of("kind", "ready", "methods", Subject.METHODS));
        while (true) {
            main.run(request);
            Thread.interrupted();
            Clock.endStrayThreads();
            Object lines = (boolean) request.get("coverage") ? main.coverage.lines(main.build.origins) : Map.of();
            request = Host.ask(Map.of("kind", "ready", "coverage", lines, "slowest_ms", Clock.slowest));
        }
    }

    /** With a new loader, so that no static field remembers an earlier run. */
    private void run(Map<String, Object> request) {
        List<String> skip = Host.as(request.get("skip"));
        if (subject != null) {
            classes.put(subject.getKey(), request.get("sabotage") instanceof List<?> how
                    ? Subject.rewrite(subject.getValue(), (String) how.get(0), (int) how.get(1))
                    : Subject.rewrite(subject.getValue(), null, 0));
        }
        Loader loader = new Loader(resources, classes, apiLoader);
        Thread.currentThread().setContextClassLoader(loader);
        PostDiscoveryFilter wanted = test -> FilterResult.includedIf(skip.stream().noneMatch(
                id -> (test.getUniqueId() + "/").startsWith(id + "/")));
        Hooks.beginRun();
        Clock.slowest = 0;
        Reporter reporter = new Reporter(build.origins, request);
        for (String name : testClasses) {
            if (skip.contains(name) || reporter.isSatisfied) {
                continue;
            }
            // Finding a class's tests can already run its code.
            reporter.begin(name, name, name, false);
            try {
                Class<?> type = loader.loadClass(name);
                if (type.getEnclosingClass() == null || Modifier.isStatic(type.getModifiers())) {
                    launcher.execute(LauncherDiscoveryRequestBuilder.request()
                            .selectors(DiscoverySelectors.selectClass(type))
                            .configurationParameter("junit.jupiter.execution.parallel.enabled", "false")
                            .configurationParameter("junit.jupiter.execution.timeout.mode", "disabled")
                            .filters(wanted)
                            .build(), reporter);
                }
                reporter.end(name, "passed", null);
            } catch (ClassNotFoundException | RuntimeException | LinkageError failure) {
                reporter.end(name, "failed", failure);
            }
        }
        Clock.test = null;
    }

    /** A player may have left a decision to its interface's default. */
    private static Map<String, byte[]> apiClasses(Path folder, Object player) throws Exception {
        Map<String, byte[]> found = new HashMap<>();
        try (Stream<Path> files = Files.walk(folder)) {
            for (Path file : files.filter(each -> each.toString().endsWith(".class")).toList()) {
                String name = folder.relativize(file).toString().replace(File.separatorChar, '.');
                name = name.substring(0, name.lastIndexOf('.'));
                Set<String> intercepted = name.equals(player) ? Hooks.decisions.keySet() : Set.of();
                found.put(name, Rewriter.rewrite(Files.readAllBytes(file), intercepted));
            }
        }
        return found;
    }

    static final class WarmUp {
        @Test
        void nothing() {
        }
    }

    private static final class Loader extends URLClassLoader {
        private final Map<String, byte[]> classes;

        Loader(List<URL> resources, Map<String, byte[]> classes, ClassLoader parent) {
            super(resources.toArray(URL[]::new), parent);
            this.classes = classes;
            setDefaultAssertionStatus(true);
        }

        @Override
        protected synchronized Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            byte[] code = classes.get(name);
            if (code == null) {
                return getParent().loadClass(name);
            }
            Class<?> loaded = findLoadedClass(name);
            return loaded != null ? loaded : defineClass(name, code, 0, code.length);
        }
    }
}
