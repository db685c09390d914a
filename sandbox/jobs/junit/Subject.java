package cardgrader.junit;

import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.commons.GeneratorAdapter;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.LineNumberNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;

/** The class under test in a project: which of its public methods are entered, and breaking one. */
public final class Subject {
    private static final String SELF = Type.getInternalName(Subject.class);
    private static final int KIND = Opcodes.ACC_PUBLIC | Opcodes.ACC_SYNTHETIC | Opcodes.ACC_ABSTRACT;

    /** By name and descriptor: the name and the first line. */
    static final Map<String, List<Object>> METHODS = new TreeMap<>();
    private static final Set<String> ENTERED = ConcurrentHashMap.newKeySet();

    private Subject() {
    }

    public static void enter(String method) {
        ENTERED.add(method);
    }

    /** The methods entered since this was last called. */
    static List<String> takeEntered() {
        List<String> entered = List.copyOf(ENTERED);
        ENTERED.clear();
        return entered;
    }

    /** What a broken method returns: nothing much, or for variant 1 something else. */
    public static Object standIn(Class<?> type, int variant) {
        Object zero = Array.get(Array.newInstance(type, 1), 0);
        if (variant == 0) {
            return zero;
        }
        if (type.isEnum() && type.getEnumConstants().length > 0) {
            return type.getEnumConstants()[0];
        }
        if (type.isArray()) {
            return Array.newInstance(type.getComponentType(), 0);
        }
        List<Object> others = List.of(1, 1L, 1.0, 1f, (short) 1, (byte) 1, 'A', true, "A",
                new ArrayList<>(), new HashSet<>(), new HashMap<>(), Optional.empty());
        Class<?> boxed = zero == null ? type : zero.getClass();
        return others.stream().filter(boxed::isInstance).findFirst().orElse(null);
    }

    /** {@code broken} is a key of {@link #METHODS}, or null. */
    static byte[] rewrite(byte[] code, String broken, int variant) {
        ClassNode type = new ClassNode();
        new ClassReader(code).accept(type, 0);
        for (MethodNode method : type.methods) {
            if ((method.access & KIND) != Opcodes.ACC_PUBLIC || method.name.startsWith("<")) {
                continue;
            }
            String id = method.name + method.desc;
            for (AbstractInsnNode step : method.instructions) {
                if (step instanceof LineNumberNode first) {
                    METHODS.putIfAbsent(id, List.of(method.name, first.line));
                }
            }
            if (id.equals(broken)) {
                replaceBody(method, variant);
            }
            method.instructions.insert(new MethodInsnNode(Opcodes.INVOKESTATIC, SELF, "enter", "(Ljava/lang/String;)V"));
            method.instructions.insert(new LdcInsnNode(id));
        }
        ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
        type.accept(writer);
        return writer.toByteArray();
    }

    private static void replaceBody(MethodNode method, int variant) {
        method.instructions.clear();
        method.tryCatchBlocks.clear();
        method.localVariables = null;
        method.visibleLocalVariableAnnotations = method.invisibleLocalVariableAnnotations = null;
        GeneratorAdapter body = new GeneratorAdapter(method, method.access, method.name, method.desc);
        Type returned = Type.getReturnType(method.desc);
        if (returned != Type.VOID_TYPE) {
            body.push(returned);
            body.push(variant);
            body.visitMethodInsn(Opcodes.INVOKESTATIC, SELF, "standIn", "(Ljava/lang/Class;I)Ljava/lang/Object;", false);
            body.unbox(returned);
        }
        body.returnValue();
    }
}
