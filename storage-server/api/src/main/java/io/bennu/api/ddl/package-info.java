/**
 * Works out what a DDL statement changes in the catalog, or refuses it, for any store. Start with
 * {@link io.bennu.api.ddl.DdlRules}.
 *
 * <p>The rules change nothing themselves: a store applies the {@link io.bennu.api.ddl.CatalogEdit}
 * that they return, all of it or none. Their work depends on the objects that a statement touches,
 * not on how many there are.
 */
package io.bennu.api.ddl;
