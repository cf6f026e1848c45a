/**
 * The integration that {@code BlockHound.install()} finds. It has a jar of its own, with no module
 * descriptor, because on Java 17 only an automatic module may provide a service that can be absent.
 */
@NullMarked
package dev.loopbridge.blockhound;

import org.jspecify.annotations.NullMarked;
