/** The tables of a database through time. Start with {@link io.bennu.engine.catalog.Catalog}. */
package io.bennu.engine.catalog;
