package sun.nio.fs;

import java.io.IOException;
import java.nio.file.attribute.GroupPrincipal;
import java.nio.file.attribute.UserPrincipal;
import java.nio.file.attribute.UserPrincipalLookupService;
import java.nio.file.attribute.UserPrincipalNotFoundException;

/** The only user and group: the app's, which owns every file. */
enum AppUser implements GroupPrincipal {
    INSTANCE;

    @Override
    public String getName() {
        return System.getProperty("user.name");
    }

    @Override
    public String toString() {
        return getName();
    }

    static final class Lookup extends UserPrincipalLookupService {
        @Override
        public UserPrincipal lookupPrincipalByName(String name) throws IOException {
            return lookupPrincipalByGroupName(name);
        }

        @Override
        public GroupPrincipal lookupPrincipalByGroupName(String name) throws IOException {
            if (!name.equals(INSTANCE.getName())) throw new UserPrincipalNotFoundException(name);
            return INSTANCE;
        }
    }
}
