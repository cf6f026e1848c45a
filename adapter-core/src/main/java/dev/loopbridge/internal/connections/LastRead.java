package dev.loopbridge.internal.connections;

import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import java.lang.ref.WeakReference;
import org.jspecify.annotations.Nullable;

/** Notes which of the channels that it follows an event loop has read last. It changes no message. */
final class LastRead extends ChannelInboundHandlerAdapter {
  private static final ThreadLocal<@Nullable WeakReference<Channel>> OF_THREAD =
      new ThreadLocal<>();

  private final WeakReference<Channel> followed;

  private LastRead(Channel channel) {
    this.followed = new WeakReference<>(channel);
  }

  /** Counts the read that is under way too, since it can hold many more requests. */
  static void follow(Channel channel) {
    LastRead handler = channel.pipeline().get(LastRead.class);
    if (handler == null) {
      handler = new LastRead(channel);
      channel.pipeline().addFirst(handler);
    }
    OF_THREAD.set(handler.followed);
  }

  static @Nullable Channel channel() {
    WeakReference<Channel> last = OF_THREAD.get();
    return last == null ? null : last.get();
  }

  @Override
  public void channelRead(ChannelHandlerContext context, Object message) {
    OF_THREAD.set(followed);
    context.fireChannelRead(message);
  }
}
