/** The core as a user sees it. These tests live outside its packages, so they see nothing else. */
package dev.loopbridge.behaviour;
