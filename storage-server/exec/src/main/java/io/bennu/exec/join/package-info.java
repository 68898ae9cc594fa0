/**
 * Hash, lookup and merge joins. Start with {@link io.bennu.exec.join.JoinMethod}. They differ in
 * how they find a left row's partners, and share {@code Pairing}, which makes the rows.
 */
package io.bennu.exec.join;
