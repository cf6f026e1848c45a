package dev.loopbridge.test;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import org.jspecify.annotations.Nullable;
import org.mockito.Mockito;
import org.mockito.invocation.Invocation;

/** Objects whose calls go to a handler. Mockito, if it is present, makes those of a class. */
final class Mocks {
  private static final boolean HAS_MOCKITO = Libraries.isPresent("org.mockito.Mockito");

  private Mocks() {}

  static boolean canMake(Class<?> type) {
    return type.isInterface() || HAS_MOCKITO;
  }

  static <T> T make(Class<T> type, InvocationHandler handler) {
    return type.isInterface()
        ? type.cast(Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, handler))
        : WithMockito.make(type, handler);
  }

  /** Returns the name of one of Mockito's mocks, and null for any other object. */
  static @Nullable String nameOf(Object object) {
    return HAS_MOCKITO && !Fields.isJdks(object.getClass()) ? WithMockito.nameOf(object) : null;
  }

  /** Apart, so that it is loaded only if Mockito is there. */
  private static final class WithMockito {
    static <T> T make(Class<T> type, InvocationHandler handler) {
      return Mockito.mock(
          type,
          Mockito.withSettings()
              .stubOnly()
              .defaultAnswer(call -> handler.invoke(
                  call.getMock(), call.getMethod(), ((Invocation) call).getRawArguments())));
    }

    static @Nullable String nameOf(Object object) {
      var details = Mockito.mockingDetails(object);
      return details.isMock() && !details.isSpy()
          ? details.getMockCreationSettings().getMockName().toString()
          : null;
    }
  }
}
