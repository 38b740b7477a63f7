package org.odpskit.engine.host;

import static java.util.Objects.requireNonNull;

import com.aliyun.odps.utils.ReflectionUtils;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import org.odpskit.engine.error.UserException;

/** The few private members of the SDK that hosting needs. */
final class Internals {
    private Internals() {}

    @SuppressWarnings({"unchecked", "TypeParameterUnusedInFormals"})
    static <T> T read(Object owner, String name) {
        try {
            return (T) requireNonNull(field(owner.getClass(), name).get(owner), name);
        } catch (ReflectiveOperationException e) {
            throw otherVersion(e);
        }
    }

    static void write(Object owner, String name, Object value) {
        try {
            field(owner.getClass(), name).set(owner, value);
        } catch (ReflectiveOperationException e) {
            throw otherVersion(e);
        }
    }

    /** Sends the calls on a field to the handler. The field's interface is private, so no class of ours can implement it. */
    static void intercept(Object owner, String name, InvocationHandler handler) {
        try {
            Class<?> type = field(owner.getClass(), name).getType();
            write(owner, name, Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, handler));
        } catch (NoSuchFieldException e) {
            throw otherVersion(e);
        }
    }

    private static Field field(Class<?> type, String name) throws NoSuchFieldException {
        try {
            Field field = type.getDeclaredField(name);
            field.setAccessible(true);
            return field;
        } catch (NoSuchFieldException e) {
            if (type.getSuperclass() == null) {
                throw e;
            }
            return field(type.getSuperclass(), name);
        }
    }

    /** The SDK's cache of constructors would keep every task's classes, and their static fields, alive. */
    static void forgetConstructors() {
        try {
            Method clear = ReflectionUtils.class.getDeclaredMethod("clearCache");
            clear.setAccessible(true);
            clear.invoke(null);
        } catch (ReflectiveOperationException e) {
            throw otherVersion(e);
        }
    }

    private static UserException otherVersion(ReflectiveOperationException cause) {
        return new UserException(
                "The MaxCompute SDK on the class path is not the one that the engine hosts: " + cause,
                "Use odps-mapred-bridge 0.48.2-public, as odps-engine declares it.",
                cause);
    }
}
