package sun.nio.fs;

import dexheap.io.Errno;
import dexheap.io.Posix;
import java.io.IOException;
import java.nio.file.Path;
import java.nio.file.ProviderMismatchException;
import java.nio.file.attribute.GroupPrincipal;
import java.nio.file.attribute.PosixFileAttributeView;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.UserPrincipal;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

final class MemoryPosixView extends MemoryBasicView implements PosixFileAttributeView {
    private static final Set<String> NAMES = Util.newSet(basicAttributeNames, "permissions", "owner", "group");

    MemoryPosixView(Path path, boolean followLinks) {
        super(path, followLinks);
    }

    @Override
    public String name() {
        return "posix";
    }

    @Override
    public void setPermissions(Set<PosixFilePermission> permissions) throws IOException {
        Errno.check(Posix.chmod(MemoryPath.systemName(path), MemoryFileAttributes.modeOf(permissions)), path, null);
    }

    @Override
    public UserPrincipal getOwner() throws IOException {
        return readAttributes().owner();
    }

    /** There is one user, so the only change possible is none. */
    @Override
    public void setOwner(UserPrincipal owner) throws IOException {
        if (Objects.requireNonNull(owner) != getOwner()) throw new ProviderMismatchException();
    }

    @Override
    public void setGroup(GroupPrincipal group) throws IOException {
        setOwner(group);
    }

    @Override
    @SuppressWarnings("unchecked")
    public void setAttribute(String name, Object value) throws IOException {
        switch (name) {
            case "permissions" -> setPermissions((Set<PosixFilePermission>) value);
            case "owner", "group" -> setOwner((UserPrincipal) value);
            default -> super.setAttribute(name, value);
        }
    }

    @Override
    public Map<String, Object> readAttributes(String[] requested) throws IOException {
        AttributesBuilder builder = AttributesBuilder.create(NAMES, requested);
        MemoryFileAttributes attributes = readAttributes();
        addRequestedBasicAttributes(attributes, builder);
        if (builder.match("permissions")) builder.add("permissions", attributes.permissions());
        if (builder.match("owner")) builder.add("owner", attributes.owner());
        if (builder.match("group")) builder.add("group", attributes.group());
        return builder.unmodifiableMap();
    }
}
