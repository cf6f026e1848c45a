/** Routes, authentication and tracing. The migration changes none of it. */
@NullMarked
package dev.loopbridge.example.web;

import org.jspecify.annotations.NullMarked;
