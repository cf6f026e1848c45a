package dev.loopbridge.spring.internal.transaction;

import org.springframework.r2dbc.connection.ConnectionHolder;
import org.springframework.util.ClassUtils;

/** The starter's only use of R2DBC's transaction resources. Safe to call without spring-r2dbc. */
final class R2dbcConnections {
  private static final boolean PRESENT = ClassUtils.isPresent(
      "org.springframework.r2dbc.connection.ConnectionHolder",
      R2dbcConnections.class.getClassLoader());

  private R2dbcConnections() {}

  /** Returns whether this connection has no transaction, and is only held until another one ends. */
  static boolean isNonTransactional(Object resource) {
    return PRESENT
        && resource instanceof ConnectionHolder holder
        && holder.isSynchronizedWithTransaction();
  }

  /** Returns a resource that reports each use, or {@code resource} if it is not R2DBC's. */
  static Object watch(Object resource, Runnable onUse) {
    return PRESENT && resource instanceof ConnectionHolder holder
        ? Watched.of(holder, onUse)
        : resource;
  }

  static boolean isWatched(Object resource) {
    return PRESENT && resource instanceof Watched;
  }

  private static final class Watched extends ConnectionHolder {
    private final ConnectionHolder original;
    private final Runnable onUse;

    private Watched(ConnectionHolder original, Runnable onUse) {
      super(original.getConnection(), true);
      this.original = original;
      this.onUse = onUse;
    }

    static Object of(ConnectionHolder original, Runnable onUse) {
      return new Watched(original, onUse);
    }

    @Override
    public void requested() {
      onUse.run();
      super.requested();
    }

    @Override
    public void setRollbackOnly() {
      onUse.run();
      original.setRollbackOnly();
    }

    @Override
    public boolean isRollbackOnly() {
      return original.isRollbackOnly();
    }
  }
}
