/** Routes, authentication and tracing. */
@NullMarked
package dev.loopbridge.example.web;

import org.jspecify.annotations.NullMarked;
