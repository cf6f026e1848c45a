/** The three forms of the service, and the storage that they share. */
@NullMarked
package dev.loopbridge.example.orders;

import org.jspecify.annotations.NullMarked;
