package org.odpskit.core.classes;

import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.MethodNode;

/** A method, with the class that declares it. */
public record Method(ClassFile owner, MethodNode node) {
    /** The signature of a class's static initializer. */
    public static final String STATIC_INITIALIZER = "<clinit>()V";

    /** The signature of a constructor without arguments. */
    public static final String PLAIN_CONSTRUCTOR = "<init>()V";

    static final String MAIN = "main([Ljava/lang/String;)V";

    public String name() {
        return node.name;
    }

    /** The name and the descriptor, which together tell a method from its overloads. */
    public String signature() {
        return node.name + node.desc;
    }

    /** Whether a flag such as {@link Opcodes#ACC_STATIC} is set. */
    public boolean is(int accessFlag) {
        return (node.access & accessFlag) != 0;
    }

    /** Whether a subclass's method of the same signature is called in its place. */
    boolean isVirtual() {
        return !is(Opcodes.ACC_STATIC | Opcodes.ACC_PRIVATE) && !node.name.startsWith("<");
    }

    // The generated pair is linked at run time, which costs a cold JVM more than a whole check.
    @Override
    public boolean equals(Object other) {
        return other instanceof Method method && method.node.equals(node);
    }

    @Override
    public int hashCode() {
        return node.hashCode();
    }
}
