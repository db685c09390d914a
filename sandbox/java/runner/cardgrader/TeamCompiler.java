package cardgrader;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.StringWriter;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import javax.tools.Diagnostic;
import javax.tools.DiagnosticCollector;
import javax.tools.FileObject;
import javax.tools.ForwardingJavaFileManager;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileManager;
import javax.tools.JavaFileObject;
import javax.tools.SimpleJavaFileObject;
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
    static List<Object> compile(Map<String, String> sources, Map<String, byte[]> classes)
            throws IOException {
        List<JavaFileObject> units = new ArrayList<>();
        for (Map.Entry<String, String> source : sources.entrySet()) {
            units.add(new Source(source.getKey(), source.getValue(), units.size()));
        }
        JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
        DiagnosticCollector<JavaFileObject> diagnostics = new DiagnosticCollector<>();
        StringWriter complaints = new StringWriter();
        boolean compiled;
        try (JavaFileManager files = new Output(
                compiler.getStandardFileManager(null, Locale.ROOT, StandardCharsets.UTF_8), classes)) {
            compiled = compiler.getTask(complaints, files, diagnostics, OPTIONS, null, units).call();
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

    private static final class Output extends ForwardingJavaFileManager<JavaFileManager> {
        private final Map<String, byte[]> classes;

        Output(JavaFileManager standard, Map<String, byte[]> classes) {
            super(standard);
            this.classes = classes;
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
