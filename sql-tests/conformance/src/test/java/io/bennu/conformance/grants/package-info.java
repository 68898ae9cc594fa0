/** What grants allow and hide, through every way into a database. */
package io.bennu.conformance.grants;
