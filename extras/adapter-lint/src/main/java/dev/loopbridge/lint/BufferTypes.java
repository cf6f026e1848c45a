package dev.loopbridge.lint;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import javax.lang.model.element.Element;
import javax.lang.model.element.TypeElement;
import javax.lang.model.type.ArrayType;
import javax.lang.model.type.DeclaredType;
import javax.lang.model.type.IntersectionType;
import javax.lang.model.type.TypeMirror;
import javax.lang.model.type.TypeVariable;
import javax.lang.model.type.WildcardType;
import org.jspecify.annotations.Nullable;

/** Finds the kinds of buffer that reactor-netty lends, in a type or inside it. */
final class BufferTypes {
  /** This type is lent only as a view of a ByteBuf. Most of its instances are not such views. */
  static final String NIO_BUFFER = "java.nio.ByteBuffer";

  private static final Set<String> BUFFERS = Set.of(
      "io.netty.buffer.ByteBuf",
      "io.netty.buffer.ByteBufHolder",
      "org.springframework.web.reactive.socket.WebSocketMessage",
      NIO_BUFFER);

  /** These generic types take or produce a value of their type argument, and hold none. */
  private static final List<String> NOT_CONTAINERS = List.of(
      "io.reactivex.rxjava3.functions.",
      "java.lang.Class",
      "java.lang.Comparable",
      "java.util.Comparator",
      "java.util.concurrent.Callable",
      "java.util.function.",
      "reactor.core.publisher.Sinks.");

  private final Program program;

  BufferTypes(Program program) {
    this.program = program;
  }

  boolean isBuffer(TypeMirror type) {
    return boundsOf(type).stream().anyMatch(this::isBufferClass);
  }

  /** Returns the class of the buffer that {@code type} is or holds, or null if there is none. */
  @Nullable
  Element bufferIn(TypeMirror type) {
    return bufferIn(type, new HashSet<>());
  }

  /** As {@link #bufferIn}, for the items of a publisher, or of the publishers that it emits. */
  @Nullable
  Element bufferEmittedBy(@Nullable TypeMirror publisher) {
    TypeMirror item = itemOf(publisher);
    if (item == null) {
      return null;
    }
    TypeMirror innerItem = itemOf(item);
    return bufferIn(innerItem == null ? item : innerItem);
  }

  /** Returns the item type of {@code publisher}, or null if it is not a publisher of items. */
  @Nullable
  TypeMirror itemOf(@Nullable TypeMirror publisher) {
    for (TypeMirror bound : boundsOf(publisher)) {
      if (bound instanceof DeclaredType declared) {
        if (Reactive.isPublisher(declared)) {
          return declared.getTypeArguments().stream().findFirst().orElse(null);
        }
        for (TypeMirror supertype : program.directSupertypes(declared)) {
          TypeMirror item = itemOf(supertype);
          if (item != null) {
            return item;
          }
        }
      }
    }
    return null;
  }

  private @Nullable Element bufferIn(TypeMirror type, Set<TypeMirror> seen) {
    for (TypeMirror bound : boundsOf(type)) {
      if (isBufferClass(bound)) {
        return Names.classOf(bound);
      }
      for (TypeMirror part : partsOf(bound)) {
        Element buffer = seen.add(part) ? bufferIn(part, seen) : null;
        // A publisher holds no buffer. The code that reads it is checked by itself.
        if (buffer != null && itemOf(bound) == null) {
          return buffer;
        }
      }
    }
    return null;
  }

  /** Returns the types of the values that an instance of {@code type} holds. */
  private List<TypeMirror> partsOf(TypeMirror type) {
    List<TypeMirror> parts = new ArrayList<>();
    if (type instanceof ArrayType array) {
      parts.add(array.getComponentType());
    } else if (type instanceof DeclaredType declared
        && NOT_CONTAINERS.stream().noneMatch(Names.of(type)::startsWith)) {
      parts.addAll(declared.getTypeArguments());
      if (declared.asElement() instanceof TypeElement own && program.isBeingCompiled(own)) {
        parts.add(own.getSuperclass());
        own.getRecordComponents().forEach(component -> parts.add(component.asType()));
      }
    }
    return parts;
  }

  /** Loads only a class that may well be a buffer: javac warns if its annotations are missing. */
  private boolean isBufferClass(TypeMirror type) {
    String name = Names.of(type);
    return BUFFERS.contains(name)
        || (Names.classOf(type) instanceof TypeElement declared
            && (name.startsWith("io.netty.") || program.isBeingCompiled(declared))
            && program.isA(type, BUFFERS));
  }

  /** Returns the upper bounds of a wildcard or a type variable, and any other type as it is. */
  private static List<TypeMirror> boundsOf(@Nullable TypeMirror type) {
    if (type instanceof WildcardType wildcard) {
      return boundsOf(wildcard.getExtendsBound());
    } else if (type instanceof TypeVariable variable) {
      return boundsOf(variable.getUpperBound());
    } else if (type instanceof IntersectionType intersection) {
      return List.copyOf(intersection.getBounds());
    }
    return type == null ? List.of() : List.of(type);
  }
}
