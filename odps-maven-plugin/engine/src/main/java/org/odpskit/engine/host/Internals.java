package org.odpskit.engine.host;

import com.aliyun.odps.utils.ReflectionUtils;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import org.jspecify.annotations.Nullable;
import org.odpskit.engine.error.UserException;

/** The few private members of the SDK that hosting needs. */
final class Internals {
    private Internals() {}

    static Field field(Class<?> owner, String name) {
        try {
            Field field = owner.getDeclaredField(name);
            field.setAccessible(true);
            return field;
        } catch (NoSuchFieldException e) {
            throw otherVersion(e);
        }
    }

    static @Nullable Object get(Field field, Object owner) {
        try {
            return field.get(owner);
        } catch (IllegalAccessException e) {
            throw otherVersion(e);
        }
    }

    static void set(Field field, Object owner, Object value) {
        try {
            field.set(owner, value);
        } catch (IllegalAccessException e) {
            throw otherVersion(e);
        }
    }

    /** Calls the only constructor of a class. That of an inner class takes the outer object first. */
    static Object create(Class<?> type, Object... arguments) {
        try {
            Constructor<?> constructor = type.getDeclaredConstructors()[0];
            constructor.setAccessible(true);
            return constructor.newInstance(arguments);
        } catch (ReflectiveOperationException e) {
            throw otherVersion(e);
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
