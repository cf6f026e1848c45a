package dev.loopbridge.test;

import dev.loopbridge.test.Value.Kind;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.lang.reflect.Proxy;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Calendar;
import java.util.Collection;
import java.util.Collections;
import java.util.Date;
import java.util.HexFormat;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Turns objects into {@link Value}s. */
final class Snapshots {
  /** One {@link MigrationCheck#comparing}. */
  record Rule<V>(Class<V> type, Function<? super V, ?> by) {
    @Nullable
    Object apply(Object value) {
      return by.apply(type.cast(value));
    }
  }

  /** The JDK, Reactor, RxJava and Loopbridge each have words of their own for these. */
  private static final Set<Class<?>> WITH_STOCK_MESSAGES = Set.of(
      CancellationException.class,
      ClassCastException.class,
      IndexOutOfBoundsException.class,
      NoSuchElementException.class,
      NullPointerException.class,
      TimeoutException.class);

  private static final Module MODULE = Snapshots.class.getModule();
  private static final int MAX_DEPTH = 100;
  private static final int MAX_OBJECTS = 1_000_000;

  private final List<Rule<?>> rules;

  Snapshots(List<Rule<?>> rules) {
    this.rules = rules;
  }

  /** @param names gives the text of an object that is not to be looked into, and else null */
  Value of(@Nullable Object object, Function<Object, @Nullable String> names) {
    return new Walk(names).visit(object);
  }

  private final class Walk {
    private final Function<Object, @Nullable String> names;
    private final Set<Object> path = Collections.newSetFromMap(new IdentityHashMap<>());
    private int objects;

    Walk(Function<Object, @Nullable String> names) {
      this.names = names;
    }

    Value visit(@Nullable Object object) {
      if (object == null) {
        return Value.leaf("null");
      }
      if (path.size() == MAX_DEPTH || ++objects > MAX_OBJECTS) {
        throw new IllegalArgumentException("It refers to too many other objects.");
      }
      if (!path.add(object)) {
        return Value.leaf("<itself>");
      }
      Rule<?> rule = rules.stream()
          .filter(each -> each.type().isInstance(object))
          .findFirst()
          .orElse(null);
      Value value = open(rule == null ? object : rule.apply(object));
      path.remove(object);
      return value;
    }

    private Value open(@Nullable Object object) {
      if (object == null) {
        return Value.leaf("null");
      }
      String name = names.apply(object);
      if (name != null) {
        return Value.leaf(name);
      }
      Value container = container(object);
      if (container != null) {
        return container;
      }
      if (object instanceof Throwable failure) {
        return failure(failure);
      }
      String text = plainText(object);
      return text != null
          ? Value.leaf(text)
          : Value.of(Kind.ORDERED, namedType(object).getSimpleName(), fields(object));
    }

    private @Nullable Value container(Object object) {
      if (object instanceof Collection<?> items) {
        return Value.of(items instanceof Set ? Kind.UNORDERED : Kind.ORDERED, "", all(items));
      } else if (object instanceof Map<?, ?> map) {
        List<Value> entries = new ArrayList<>();
        map.forEach((key, value) -> entries.add(visit(value).labelled(visit(key).text())));
        return Value.of(Kind.UNORDERED, "", entries);
      } else if (object instanceof Map.Entry<?, ?> entry) {
        return Value.of(
            Kind.ORDERED, "Entry", List.of(visit(entry.getKey()), visit(entry.getValue())));
      } else if (object instanceof Optional<?> optional) {
        return Value.of(Kind.ORDERED, "Optional", all(optional.stream().toList()));
      } else if (object instanceof AtomicReference<?> reference) {
        return visit(reference.get());
      } else if (object.getClass().isArray() && !(object instanceof byte[])) {
        return visit(IntStream.range(0, Array.getLength(object))
            .mapToObj(index -> Array.get(object, index))
            .toList());
      }
      return null;
    }

    private List<Value> all(Collection<?> items) {
      return items.stream().map(this::visit).toList();
    }

    private Value failure(Throwable failure) {
      List<Value> parts = new ArrayList<>();
      String message = ownMessage(failure);
      if (message != null) {
        parts.add(visit(message));
      }
      parts.addAll(fields(failure));
      if (failure.getCause() != null) {
        parts.add(visit(failure.getCause()).labelled("cause"));
      }
      return Value.of(Kind.FAILURE, namedType(failure).getSimpleName(), parts);
    }

    private List<Value> fields(Object object) {
      List<Value> fields = new ArrayList<>();
      for (Field field : Fields.of(object.getClass())) {
        if (!field.isSynthetic() && !Modifier.isTransient(field.getModifiers())) {
          fields.add(visit(Fields.read(field, object)).labelled(field.getName()));
        }
      }
      return fields;
    }
  }

  private static Class<?> namedType(Object object) {
    Class<?> type = object.getClass();
    return type.isAnonymousClass() ? type.getSuperclass() : type;
  }

  /** Returns the message, less a stock message and what it only repeats of the cause. */
  private static @Nullable String ownMessage(Throwable failure) {
    String message = failure.getMessage();
    Throwable cause = failure.getCause();
    if (message == null || WITH_STOCK_MESSAGES.contains(failure.getClass())) {
      return null;
    }
    if (cause == null) {
      return message;
    }
    if (message.equals(cause.toString())) {
      return null;
    }
    String stock = WITH_STOCK_MESSAGES.contains(cause.getClass()) ? cause.getMessage() : null;
    return stock == null || stock.isEmpty() ? message : message.replace(stock, "...");
  }

  /** Returns null for an object that is to be compared by its fields. */
  @SuppressWarnings("JavaUtilDate") // Users' values hold them.
  private static @Nullable String plainText(Object object) {
    Class<?> type = object.getClass();
    if (object instanceof CharSequence text) {
      return "\"" + text + "\"";
    } else if (object instanceof Enum<?> constant) {
      return constant.name();
    } else if (object instanceof byte[] bytes) {
      return "0x" + HexFormat.of().formatHex(bytes);
    } else if (object instanceof ByteBuffer buffer) {
      byte[] bytes = new byte[buffer.remaining()];
      buffer.duplicate().get(bytes);
      return plainText(bytes);
    } else if (object instanceof Date date) {
      return Instant.ofEpochMilli(date.getTime()).toString();
    } else if (object instanceof Calendar calendar) {
      return calendar.toInstant().toString();
    } else if (type.isHidden() || Proxy.isProxyClass(type) || namedType(object) == Object.class) {
      return "<an object>";
    } else if (object instanceof Future) {
      return "<a future>";
    } else if (Fields.isJdks(type) || !type.getModule().isOpen(type.getPackageName(), MODULE)) {
      String identity = type.getName() + "@" + Integer.toHexString(object.hashCode());
      return String.valueOf(object).replace(identity, "<" + type.getSimpleName() + ">");
    }
    return null;
  }
}
