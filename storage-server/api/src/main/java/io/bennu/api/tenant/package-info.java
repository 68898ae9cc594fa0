/**
 * Keeps a tenant to its own rows, for any store. Start with {@link io.bennu.api.tenant.TenantView}.
 */
package io.bennu.api.tenant;
