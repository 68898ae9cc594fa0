/**
 * Many kinds of client at once against a real server, for a long time. Each checks its own answers.
 * Start at {@code SoakTest}.
 */
package io.bennu.conformance.soak;
