package dev.loopbridge.integrations.buffers;

import io.netty.buffer.AbstractByteBufAllocator;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.CompositeByteBuf;
import io.netty.buffer.UnpooledDirectByteBuf;
import io.netty.buffer.UnpooledHeapByteBuf;
import io.netty.util.IllegalReferenceCountException;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.BooleanSupplier;

/**
 * Knows at any moment which of its buffers are unreleased, where Netty's leak detector knows only
 * after a collection, and notes each release too many, even one whose exception is swallowed.
 */
final class CountingAllocator extends AbstractByteBufAllocator {
  private final Set<Object> live = ConcurrentHashMap.newKeySet();
  private final List<Throwable> surplusReleases = new CopyOnWriteArrayList<>();
  private volatile boolean slicesShareCounts = true;

  CountingAllocator() {
    super(true);
  }

  /** As in Netty 4.1's default allocator. Until this call they share one, as in that of 4.2. */
  void giveSlicesTheirOwnCounts() {
    slicesShareCounts = false;
  }

  int live() {
    return live.size();
  }

  List<Throwable> surplusReleases() {
    return surplusReleases;
  }

  @Override
  public boolean isDirectBufferPooled() {
    return true; // Or Netty would write through buffers of its own.
  }

  @Override
  public CompositeByteBuf compositeDirectBuffer(int maxComponents) {
    Object token = enter();
    return new CompositeByteBuf(this, true, maxComponents) {
      @Override
      public boolean release() {
        return count(token, super::release);
      }
    };
  }

  @Override
  protected ByteBuf newHeapBuffer(int capacity, int maxCapacity) {
    Object token = enter();
    return new UnpooledHeapByteBuf(this, capacity, maxCapacity) {
      @Override
      public boolean release() {
        return count(token, super::release);
      }
    };
  }

  @Override
  protected ByteBuf newDirectBuffer(int capacity, int maxCapacity) {
    Object token = enter();
    return new UnpooledDirectByteBuf(this, capacity, maxCapacity) {
      @Override
      public boolean release() {
        if (refCnt() == 1) {
          setZero(0, capacity()); // So that a view which outlives this shows the wrong bytes.
        }
        return count(token, super::release);
      }

      @Override
      public ByteBuf retainedSlice(int index, int length) {
        return slicesShareCounts ? super.retainedSlice(index, length) : copy(index, length);
      }
    };
  }

  private Object enter() {
    Object token = new Object();
    live.add(token);
    return token;
  }

  private boolean count(Object token, BooleanSupplier release) {
    try {
      boolean last = release.getAsBoolean();
      if (last) {
        live.remove(token);
      }
      return last;
    } catch (IllegalReferenceCountException surplus) {
      surplusReleases.add(surplus);
      throw surplus;
    }
  }
}
