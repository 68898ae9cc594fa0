/**
 * Bennu's dialect for Hibernate ORM 6.6 and 7. Start with {@link io.bennu.hibernate.BennuDialect}.
 *
 * <p>Nothing here depends on the driver, so it serves every kind of URL.
 */
package io.bennu.hibernate;
