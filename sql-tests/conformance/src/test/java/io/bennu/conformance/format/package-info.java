/**
 * The fixtures of the disk formats, in {@code src/test/formats}. Start with
 * {@link io.bennu.conformance.format.FormatFixtureTest}.
 *
 * <p>A fixture is a database that uses every feature, its backup, and the answers that the build
 * which made it gave. That of a released format never changes.
 */
package io.bennu.conformance.format;
