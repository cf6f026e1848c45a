/** The Reactive Streams TCK, set up once for both bridges. It runs on TestNG. */
package dev.loopbridge.tck;
