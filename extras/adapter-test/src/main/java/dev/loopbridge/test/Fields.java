package dev.loopbridge.test;

import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** The instance fields of other people's classes. */
final class Fields {
  private static final ClassValue<List<Field>> READABLE = new ClassValue<>() {
    @Override
    protected List<Field> computeValue(Class<?> type) {
      List<Field> fields = new ArrayList<>();
      if (type.getSuperclass() != null) {
        fields.addAll(get(type.getSuperclass()));
      }
      for (Field field : type.getDeclaredFields()) {
        if (!isJdks(type) && !Modifier.isStatic(field.getModifiers()) && field.trySetAccessible()) {
          fields.add(field);
        }
      }
      return List.copyOf(fields);
    }
  };

  private Fields() {}

  /** Returns the fields that can be read, inherited ones first. The JDK's own are left out. */
  static List<Field> of(Class<?> type) {
    return READABLE.get(type);
  }

  static boolean isJdks(Class<?> type) {
    ClassLoader loader = type.getClassLoader();
    return loader == null || loader == ClassLoader.getPlatformClassLoader();
  }

  static @Nullable Object read(Field field, Object owner) {
    try {
      return field.get(owner);
    } catch (IllegalAccessException refused) {
      throw new IllegalStateException(refused);
    }
  }

  /** Replaces what {@code owner} holds in each field of {@code type}, until {@code undo} is run. */
  static <V> void replace(
      Object owner, Class<V> type, UnaryOperator<V> replacement, Deque<Runnable> undo) {
    for (Field field : of(owner.getClass())) {
      Object original = field.getType() == type ? read(field, owner) : null;
      if (original != null && write(field, owner, replacement.apply(type.cast(original)))) {
        undo.add(() -> write(field, owner, original));
      }
    }
  }

  private static boolean write(Field field, Object owner, Object value) {
    try {
      field.set(owner, value);
      return true;
    } catch (IllegalAccessException ofRecordOrLambda) {
      return false;
    }
  }
}
