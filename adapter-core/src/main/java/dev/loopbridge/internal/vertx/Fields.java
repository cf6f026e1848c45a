package dev.loopbridge.internal.vertx;

import java.lang.reflect.Field;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads the private fields of another library's objects. */
final class Fields {
  private static final ClassValue<Map<String, Field>> BY_NAME = new ClassValue<>() {
    @Override
    protected Map<String, Field> computeValue(Class<?> type) {
      Map<String, Field> fields = new HashMap<>();
      for (Class<?> owner = type; owner != null; owner = owner.getSuperclass()) {
        for (Field field : owner.getDeclaredFields()) {
          if (field.trySetAccessible()) {
            fields.putIfAbsent(field.getName(), field);
          }
        }
      }
      return fields;
    }
  };

  private Fields() {}

  /** Returns the value of the first of these fields that {@code owner} has and lets us read. */
  static @Nullable Object read(@Nullable Object owner, String... names) {
    if (owner == null) {
      return null;
    }
    Map<String, Field> fields = BY_NAME.get(owner.getClass());
    for (String name : names) {
      Field field = fields.get(name);
      if (field != null) {
        try {
          return field.get(owner);
        } catch (IllegalAccessException cannotHappen) {
          throw new LinkageError(field + " was made accessible", cannotHappen);
        }
      }
    }
    return null;
  }
}
