package dev.loopbridge.test;

/**
 * What a form asks of something that is watched.
 *
 * @param owner the name of the watched object or source, such as "shop"
 * @param name that of the method, such as "shop.find"
 * @param value the name with the arguments
 * @param shape its text without UUIDs and times, by which it is known in other runs
 */
record Request(String owner, String name, Value value, String shape) {
  Request(String owner, String name, Value value) {
    this(owner, name, value, Mask.shapeOf(value.text()));
  }
}
