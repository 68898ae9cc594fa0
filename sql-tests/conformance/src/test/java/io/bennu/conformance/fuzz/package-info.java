/**
 * Fuzzes the decoders that Bennu wrote. Start with {@link io.bennu.conformance.fuzz.FuzzTarget}.
 *
 * <p>The targets know nothing of Jazzer, so every build compiles them and runs some of their seeds.
 * Only the {@code fuzz} profile fetches Jazzer. Each fault that it has found is a plain test.
 */
package io.bennu.conformance.fuzz;
