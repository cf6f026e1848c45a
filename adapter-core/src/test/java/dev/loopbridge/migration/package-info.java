/** That a migrated method behaves as the chain that it replaced, on either bridge. */
package dev.loopbridge.migration;
