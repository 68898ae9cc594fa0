/**
 * Who may log in, and what they may do. Start with {@link io.bennu.api.access.Rights}, which a
 * session gets from its {@link io.bennu.api.access.Caller}.
 *
 * <p>A database without users lets anyone in with every right. One with users has an admin. Rights
 * are always today's. Nothing here knows how a store keeps its accounts.
 */
package io.bennu.api.access;
