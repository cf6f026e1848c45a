package dev.loopbridge.internal.buffers;

import java.nio.ByteBuffer;
import java.nio.MappedByteBuffer;

/**
 * Tells a mapped file from other direct buffers, which are of the same class. Only for a file does
 * {@code force} check its range, so a bad range shows which it is, and writes nothing.
 */
final class MappedFiles {
  private MappedFiles() {}

  static boolean isOne(ByteBuffer buffer) {
    // Should a JDK check the range of every direct buffer, none must pass for a file.
    return checksRange(buffer) && !checksRange(ByteBuffer.allocateDirect(1));
  }

  private static boolean checksRange(ByteBuffer buffer) {
    try {
      if (buffer instanceof MappedByteBuffer direct) {
        direct.force(-1, 0);
      }
      return false;
    } catch (IndexOutOfBoundsException badRange) {
      return true;
    }
  }
}
