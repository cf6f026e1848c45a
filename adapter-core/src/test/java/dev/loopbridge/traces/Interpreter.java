package dev.loopbridge.traces;

import static dev.loopbridge.traces.Values.nameOf;
import static dev.loopbridge.traces.Values.newError;
import static dev.loopbridge.traces.Values.raise;
import static dev.loopbridge.traces.Values.textOf;

import dev.loopbridge.Async;
import dev.loopbridge.AsyncIterator;
import dev.loopbridge.Awaitable;
import dev.loopbridge.CancelledError;
import dev.loopbridge.Coroutine;
import dev.loopbridge.EventLoop;
import dev.loopbridge.Future;
import dev.loopbridge.Handle;
import dev.loopbridge.LoopTime;
import dev.loopbridge.Promise;
import dev.loopbridge.ReturnWhen;
import dev.loopbridge.TaskGroup;
import dev.loopbridge.TimeSource;
import dev.loopbridge.sync.AsyncCondition;
import dev.loopbridge.sync.AsyncEvent;
import dev.loopbridge.sync.AsyncLock;
import dev.loopbridge.sync.AsyncQueue;
import dev.loopbridge.sync.AsyncSemaphore;
import dev.loopbridge.traces.Values.NamedError;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Evaluates the language of asyncio-traces/README.md with the library's public API. */
final class Interpreter {
  record Line(long millis, String text) {
    @Override
    public String toString() {
      return millis + " " + text;
    }
  }

  // The loop's tasks and callbacks, which take turns; then the caller of run, once it has ended.
  private final List<Line> trace = new ArrayList<>();
  private final Map<String, Future<?>> futures = new HashMap<>();
  private final Map<String, Promise<String>> promises = new HashMap<>();
  private final Map<String, Consumer<Object>> callbacks = new HashMap<>();
  private final Map<String, Handle> handles = new HashMap<>();
  private final Map<String, TaskGroup> groups = new HashMap<>();
  private final Map<String, AsyncLock> locks = new HashMap<>();
  private final Map<String, AsyncSemaphore> semaphores = new HashMap<>();
  private final Map<String, AsyncCondition> conditions = new HashMap<>();
  private final Map<String, AsyncEvent> events = new HashMap<>();
  private final Map<String, AsyncQueue<String>> queues = new HashMap<>();
  private EventLoop loop;
  private LoopTime start;

  private Interpreter() {}

  /** Runs a program on virtual time. Returns the lines that it logged, and then its outcome. */
  static List<Line> trace(Form program) {
    Interpreter interpreter = new Interpreter();
    try {
      interpreter.log(
          "result:" + Async.run(TimeSource.virtual(), () -> interpreter.runMain(program)));
    } catch (Exception | CancelledError error) {
      interpreter.log(textOf(error));
    }
    return interpreter.trace;
  }

  private String runMain(Form program) throws Exception {
    loop = EventLoop.current();
    loop.setExceptionHandler(unretrieved -> {}); // Scenarios may leave failures unread.
    start = loop.time();
    futures.put("main", Async.currentTask());
    return evaluate(program);
  }

  private String evaluate(Form form) throws Exception {
    return textOf(valueOf(form));
  }

  private @Nullable Object valueOf(Form form) throws Exception {
    return switch (form.op()) {
      case "value" -> form.text(1);
      case "show" -> show(form.text(1), evaluate(form.form(2)));
      case "do" -> inOrder(form.rest(1, form::form));
      case "raise" -> raise(newError(form.text(1)));
      case "catch", "catch_rethrow" -> tryCatch(form);
      case "finally" -> tryFinally(form.form(1), form.form(2));
      case "await" -> Async.await(operand(form, 1));
      case "cancel" -> futures.get(form.text(1)).cancel();
      case "result" -> futures.get(form.text(1)).result();
      case "state" -> Values.stateOf(futures.get(form.text(1)));
      case "remove_done_callback" ->
        futures.get(form.text(1)).removeDoneCallback(callbacks.get(form.text(2)));
      case "wait_for" -> Async.waitFor(operand(form, 2), form.millis(1));
      case "timeout" -> Async.withTimeout(form.millis(1), coroutine(form.form(2)));
      case "wait" ->
        waitUntil(ReturnWhen.valueOf(form.text(1)), form.limit(2), form.rest(3, form::text));
      case "group" -> group(form.text(1), form.form(2));
      case "with" -> holding(form.text(1), form.form(2));
      case "locked" -> isLocked(form.text(1));
      case "get" -> queues.get(form.text(1)).take();
      case "get_nowait" -> poll(queues.get(form.text(1)));
      default -> {
        perform(form, form.text(1));
        yield null;
      }
    };
  }

  /** Evaluates a form that has no value. */
  private void perform(Form form, String name) throws Exception {
    switch (form.op()) {
      case "log" -> log(form.text(1));
      case "sleep" -> Async.sleep(form.millis(1));
      case "task" -> futures.put(name, Async.createTask(coroutine(form.form(2))));
      case "future" -> {
        promises.put(name, loop.createFuture());
        futures.put(name, promises.get(name));
      }
      case "set_result" -> require(promises.get(name).complete(form.text(2)), "InvalidState");
      case "set_exception" ->
        require(promises.get(name).fail(newError(form.text(2))), "InvalidState");
      case "add_done_callback" -> {
        Runnable callback = callback(form.form(3));
        callbacks.put(form.text(2), done -> callback.run());
        futures.get(name).addDoneCallback(callbacks.get(form.text(2)));
      }
      case "call_soon" -> handles.put(name, loop.callSoon(callback(form.form(2))));
      case "call_later" ->
        handles.put(name, loop.callLater(form.millis(2), callback(form.form(3))));
      case "call_at" ->
        handles.put(name, loop.callAt(start.plus(form.millis(2)), callback(form.form(3))));
      case "cancel_handle" -> handles.get(name).cancel();
      case "gather" -> futures.put(name, gather(form.text(2), operands(form)));
      case "shield" -> futures.put(name, Async.shield(operand(form, 2)));
      case "as_completed" -> asCompleted(name, form.limit(2), operands(form));
      case "spawn" ->
        futures.put(form.text(2), groups.get(name).createTask(coroutine(form.form(3))));
      case "lock" -> locks.put(name, new AsyncLock());
      case "semaphore" -> semaphores.put(name, new AsyncSemaphore(form.number(2)));
      case "condition" -> {
        locks.put(name, new AsyncLock());
        conditions.put(name, new AsyncCondition(locks.get(name)));
      }
      case "condition_wait" -> conditions.get(name).await();
      case "notify" -> conditions.get(name).signal(form.number(2));
      case "notify_all" -> conditions.get(name).signalAll();
      case "event" -> events.put(name, new AsyncEvent());
      case "event_wait" -> events.get(name).await();
      case "event_set" -> events.get(name).set();
      case "event_clear" -> events.get(name).clear();
      case "queue" -> queues.put(name, new AsyncQueue<>(form.number(2)));
      case "put" -> queues.get(name).put(form.text(2));
      case "put_nowait" -> require(queues.get(name).offer(form.text(2)), "QueueFull");
      default -> throw new AssertionError("Unknown form: " + form.json());
    }
  }

  private Coroutine<String> coroutine(Form form) {
    return () -> evaluate(form);
  }

  private Runnable callback(Form form) {
    return () -> {
      try {
        evaluate(form);
      } catch (Exception | CancelledError error) {
        log("a callback threw " + error); // No recorded callback does, so this fails the test.
      }
    };
  }

  private Awaitable<?> operand(Form form, int index) {
    return form.isText(index) ? futures.get(form.text(index)) : coroutine(form.form(index));
  }

  /** The operands of {@code gather} or {@code as_completed}. */
  @SuppressWarnings("unchecked") // An Awaitable only produces values.
  private List<Awaitable<Object>> operands(Form form) {
    return form.rest(3, index -> (Awaitable<Object>) operand(form, index));
  }

  private void log(String text) {
    trace.add(new Line(loop.time().since(start).toMillis(), text));
  }

  private void logCaught(String label, Throwable error) {
    log(label + " caught " + nameOf(error));
  }

  private String show(String label, String value) {
    log(label + "=" + value);
    return value;
  }

  private String inOrder(List<Form> forms) throws Exception {
    String value = "";
    for (Form form : forms) {
      value = evaluate(form);
    }
    return value;
  }

  private String tryCatch(Form form) throws Exception {
    try {
      return evaluate(form.form(3));
    } catch (Exception | CancelledError error) {
      if (!Values.isOfKind(error, form.text(2))) {
        throw error;
      }
      logCaught(form.text(1), error);
      String handled = evaluate(form.form(4));
      if (form.op().equals("catch_rethrow")) {
        throw error;
      }
      return handled;
    }
  }

  private String tryFinally(Form body, Form cleanup) throws Exception {
    try {
      return evaluate(body);
    } finally {
      evaluate(cleanup);
    }
  }

  private static Future<?> gather(String mode, List<Awaitable<Object>> operands) {
    return mode.equals("plain") ? Async.gather(operands) : Async.gatherSettled(operands);
  }

  private List<String> waitUntil(ReturnWhen when, @Nullable Duration limit, List<String> names)
      throws Exception {
    List<Future<?>> operands = names.stream().<Future<?>>map(futures::get).toList();
    List<?> done = Async.<Object>waitUntil(when, operands, limit).done();
    return names.stream().filter(name -> done.contains(futures.get(name))).toList();
  }

  private void asCompleted(
      String label, @Nullable Duration limit, List<Awaitable<Object>> operands) {
    AsyncIterator<Future<Object>> completions =
        limit == null ? Async.asCompleted(operands) : Async.asCompleted(operands, limit);
    for (Future<Object> next : completions) {
      try {
        show(label, textOf(next.await()));
      } catch (Exception error) {
        logCaught(label, error);
      }
    }
  }

  private Object group(String name, Form body) throws Exception {
    try {
      return Async.taskGroup(group -> {
        groups.put(name, group);
        return evaluate(body);
      });
    } catch (Exception first) {
      List<String> errors = Stream.concat(Stream.of(first), Arrays.stream(first.getSuppressed()))
          .map(Values::nameOf)
          .distinct()
          .toList();
      log(name + " failed " + textOf(errors));
      return raise(newError(errors.get(0)));
    }
  }

  private String holding(String guard, Form body) throws Exception {
    try (var permit = locks.containsKey(guard)
        ? locks.get(guard).acquire()
        : semaphores.get(guard).acquire()) {
      return evaluate(body);
    }
  }

  private boolean isLocked(String guard) {
    return locks.containsKey(guard)
        ? locks.get(guard).isLocked()
        : semaphores.get(guard).isLocked();
  }

  private static String poll(AsyncQueue<String> queue) throws NamedError {
    String item = queue.poll();
    require(item != null, "QueueEmpty");
    return item;
  }

  /** Raises asyncio's error where the library answers with false or null. */
  private static void require(boolean succeeded, String error) throws NamedError {
    if (!succeeded) {
      throw new NamedError(error);
    }
  }
}
