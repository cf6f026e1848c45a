/** What the service depends on: a pricing API, its stub, and an RxJava loyalty library. */
@NullMarked
package dev.loopbridge.example.pricing;

import org.jspecify.annotations.NullMarked;
