package dev.loopbridge.internal.streams;

import dev.loopbridge.Future;
import dev.loopbridge.internal.kernel.Cell;
import dev.loopbridge.internal.kernel.Model;
import dev.loopbridge.internal.kernel.Unchecked;
import java.lang.invoke.MethodHandles;
import org.jspecify.annotations.Nullable;

/** The way to the package-private side of the public package, which is in this same module. */
public final class Internals {
  public static final Model MODEL = findModel();

  private Internals() {}

  static <T extends @Nullable Object> Cell<T> cellOf(Future<T> future) {
    return Unchecked.cast(MODEL.cellOf(future));
  }

  static <T extends @Nullable Object> Future<T> futureOf(Cell<T> cell) {
    return Unchecked.cast(MODEL.futureOf(cell));
  }

  private static Model findModel() {
    try {
      MethodHandles.Lookup lookup =
          MethodHandles.privateLookupIn(Future.class, MethodHandles.lookup());
      Class<?> type = lookup.findClass(Future.class.getPackageName() + ".PublicModel");
      return (Model) lookup.findStaticVarHandle(type, "INSTANCE", Model.class).get();
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("adapter-core is incomplete", e);
    }
  }
}
