/** The console's HTTP calls. Start with {@link io.bennu.conformance.console.ConsoleClient}. */
package io.bennu.conformance.console;
