package dev.loopbridge.stress;

import static dev.loopbridge.Async.createTask;
import static dev.loopbridge.Async.toThread;
import static dev.loopbridge.Async.withTimeout;
import static dev.loopbridge.contract.Steps.eventually;
import static dev.loopbridge.contract.Steps.raise;
import static java.time.Duration.ofHours;

import dev.loopbridge.Async;
import dev.loopbridge.Task;
import dev.loopbridge.contract.Bridge;
import dev.loopbridge.contract.Form.BuilderForm;
import dev.loopbridge.contract.Form.FutureForm;
import java.io.File;
import java.io.IOException;
import java.lang.ref.Reference;
import java.lang.ref.WeakReference;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.reactivestreams.Publisher;

/**
 * A program that runs an application in a class loader of its own, as a servlet container does, and
 * fails unless that loader and the library's threads go once the application has ended.
 */
public final class Undeployment {
  private Undeployment() {}

  /**
   * Takes a bridge's description or a {@link Runnable}, and a pattern for the container's own jars.
   */
  public static void main(String[] arguments) throws Exception {
    try (URLClassLoader container =
        loaderOf(entry -> entry.matches(arguments[1]), ClassLoader.getPlatformClassLoader())) {
      assertUndeploys(deployAndRun(arguments[0], container));
    }
  }

  private static void assertUndeploys(Reference<ClassLoader> loader) {

    eventually(
        () -> {
          System.gc();
          return loader.refersTo(null);
        },
        () -> "The application's class loader is still reachable.");
    System.out.println("undeployed");
  }

  private static URLClassLoader loaderOf(Predicate<String> entries, ClassLoader parent)
      throws Exception {
    List<URL> classPath = new ArrayList<>();
    for (String entry : System.getProperty("java.class.path").split(File.pathSeparator, -1)) {
      if (entries.test(entry)) {
        classPath.add(Path.of(entry).toUri().toURL());
      }
    }
    return new URLClassLoader(classPath.toArray(URL[]::new), parent);
  }

  private static Reference<ClassLoader> deployAndRun(String bridge, ClassLoader parent)
      throws Exception {
    Thread container = Thread.currentThread();
    ClassLoader own = container.getContextClassLoader();
    try (URLClassLoader loader = loaderOf(entry -> true, parent)) {
      container.setContextClassLoader(loader);
      loader
          .loadClass(Application.class.getName())
          .getMethod("serve", String.class)
          .invoke(null, bridge);
      eventually(() -> libraryThreads().isEmpty(), () -> libraryThreads() + " still run.");
      return new WeakReference<>(loader);
    } finally {
      container.setContextClassLoader(own);
    }
  }

  private static List<String> libraryThreads() {
    return Thread.getAllStackTraces().keySet().stream()
        .map(Thread::getName)
        .filter(name -> name.startsWith("loopbridge"))
        .toList();
  }

  /** Uses each of the library's threads, from the container's own. */
  public static final class Application {
    private Application() {}

    public static void serve(String description) throws Exception {
      if (Runnable.class.isAssignableFrom(Class.forName(description))) {
        Fork.instance(description, Runnable.class).run();
        return;
      }
      Bridge bridge = Fork.bridge(description);
      Publisher<Integer> builder = bridge.all(BuilderForm.class).get(0).of(() -> toThread(() -> 1));
      Async.run(() -> {
        bridge.all(FutureForm.class).get(0).start(builder).await();
        Task<Integer> readLate = createTask(() -> raise(new IOException()));
        withTimeout(ofHours(1), () -> toThread(Application::blockUntilTimerThreadRuns));
        readLate.outcome();
      });
    }

    private static boolean blockUntilTimerThreadRuns() {
      eventually(() -> libraryThreads().contains("loopbridge-timer"), () -> "No timer thread ran.");
      return true;
    }
  }
}
