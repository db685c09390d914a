package cardgrader;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.StringWriter;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import javax.tools.Diagnostic;
import javax.tools.DiagnosticCollector;
import javax.tools.FileObject;
import javax.tools.ForwardingJavaFileManager;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileManager;
import javax.tools.JavaFileObject;
import javax.tools.SimpleJavaFileObject;
import javax.tools.StandardLocation;
import javax.tools.ToolProvider;

/** Compiles a team's files in memory. */
final class TeamCompiler {
    private static final int MOST_ERRORS = 20;
    // Inline concatenation behaves the same, and spares each new class loader a slow bootstrap.
    private static final List<String> OPTIONS =
            List.of("-g", "-proc:none", "-nowarn", "-Xlint:none", "-XDstringConcat=inline");

    private TeamCompiler() {
    }

    /** Puts the bytecode in {@code classes} and returns the errors. */
    static List<Object> compile(Map<String, String> sources, Map<String, byte[]> api,
            Map<String, byte[]> classes) throws IOException {
        // Most players need only java.base, and reading the other modules is a quarter of the time.
        List<String> narrow = new ArrayList<>(OPTIONS);
        narrow.addAll(List.of("--limit-modules", "java.base"));
        if (compile(sources, api, classes, narrow).isEmpty()) {
            return List.of();
        }
        classes.clear();
        return compile(sources, api, classes, OPTIONS);
    }

    private static List<Object> compile(Map<String, String> sources, Map<String, byte[]> api,
            Map<String, byte[]> classes, List<String> options) throws IOException {
        List<JavaFileObject> units = new ArrayList<>();
        for (Map.Entry<String, String> source : sources.entrySet()) {
            units.add(new Source(source.getKey(), source.getValue(), units.size()));
        }
        JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
        DiagnosticCollector<JavaFileObject> diagnostics = new DiagnosticCollector<>();
        StringWriter complaints = new StringWriter();
        boolean compiled;
        try (JavaFileManager files = new InMemory(api, classes,
                compiler.getStandardFileManager(null, Locale.ROOT, StandardCharsets.UTF_8))) {
            compiled = compiler.getTask(complaints, files, diagnostics, options, null, units).call();
        }
        List<Object> errors = new ArrayList<>();
        for (Diagnostic<? extends JavaFileObject> found : diagnostics.getDiagnostics()) {
            if (found.getKind() == Diagnostic.Kind.ERROR && errors.size() < MOST_ERRORS) {
                String file = found.getSource() instanceof Source source ? source.path : "";
                errors.add(error(file, found.getLineNumber(), found.getMessage(Locale.ROOT)));
            }
        }
        if (!compiled && errors.isEmpty()) {
            // The compiler catches its own crashes, and only prints them.
            String printed = complaints.toString();
            if (printed.contains("OutOfMemoryError")) {
                throw new OutOfMemoryError("while compiling");
            }
            if (printed.contains("StackOverflowError")) {
                throw new StackOverflowError("while compiling");
            }
            throw new IOException(printed);
        }
        return errors;
    }

    private static Map<String, Object> error(String file, long line, String text) {
        return Map.of("file", file, "line", Math.max(line, 1), "text", Runner.shorten(text));
    }

    private static final class Source extends SimpleJavaFileObject {
        final String path;
        private final String text;

        Source(String path, String text, int number) {
            // Traces name this file, and the number leads the runner back to its path.
            super(URI.create("source:///" + number + ".java"), Kind.SOURCE);
            this.path = path;
            this.text = text;
        }

        @Override
        public CharSequence getCharContent(boolean ignoreEncodingErrors) {
            return text;
        }

        @Override
        public boolean isNameCompatible(String simpleName, Kind kind) {
            // A renamed file is packaging, not an error. These two names have special meanings.
            return !simpleName.equals("package-info") && !simpleName.equals("module-info");
        }
    }

    private static final class ApiClass extends SimpleJavaFileObject {
        final String name;
        private final byte[] code;

        ApiClass(String name, byte[] code) {
            super(URI.create("class:///api.class"), Kind.CLASS);
            this.name = name;
            this.code = code;
        }

        @Override
        public InputStream openInputStream() {
            return new ByteArrayInputStream(code);
        }
    }

    /** Adds the API to the class path, and keeps the output. */
    private static final class InMemory extends ForwardingJavaFileManager<JavaFileManager> {
        private final Map<String, byte[]> api;
        private final Map<String, byte[]> classes;

        InMemory(Map<String, byte[]> api, Map<String, byte[]> classes, JavaFileManager standard) {
            super(standard);
            this.api = api;
            this.classes = classes;
        }

        @Override
        public Iterable<JavaFileObject> list(Location location, String inPackage,
                Set<JavaFileObject.Kind> kinds, boolean recurse) throws IOException {
            List<JavaFileObject> found = new ArrayList<>();
            for (JavaFileObject file : super.list(location, inPackage, kinds, recurse)) {
                found.add(file);
            }
            if (location == StandardLocation.CLASS_PATH && kinds.contains(JavaFileObject.Kind.CLASS)) {
                for (String name : api.keySet()) {
                    if (name.substring(0, Math.max(name.lastIndexOf('.'), 0)).equals(inPackage)) {
                        found.add(new ApiClass(name, api.get(name)));
                    }
                }
            }
            return found;
        }

        @Override
        public String inferBinaryName(Location location, JavaFileObject file) {
            return file instanceof ApiClass known ? known.name : super.inferBinaryName(location, file);
        }

        @Override
        public JavaFileObject getJavaFileForOutput(
                Location location, String name, JavaFileObject.Kind kind, FileObject sibling) {
            return new SimpleJavaFileObject(URI.create("class:///output.class"), kind) {
                @Override
                public OutputStream openOutputStream() {
                    return new ByteArrayOutputStream() {
                        @Override
                        public void close() {
                            classes.put(name, toByteArray());
                        }
                    };
                }
            };
        }
    }
}
