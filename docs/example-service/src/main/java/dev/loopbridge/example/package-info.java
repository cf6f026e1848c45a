/** An order service, before, during and after its migration to straight-line code. */
@NullMarked
package dev.loopbridge.example;

import org.jspecify.annotations.NullMarked;
