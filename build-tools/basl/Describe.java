package basl;

import java.io.IOException;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import org.apache.maven.AbstractMavenLifecycleParticipant;
import org.apache.maven.MavenExecutionException;
import org.apache.maven.execution.MavenSession;
import org.apache.maven.model.Plugin;
import org.apache.maven.model.Resource;
import org.apache.maven.project.DefaultDependencyResolutionRequest;
import org.apache.maven.project.DependencyResolutionException;
import org.apache.maven.project.MavenProject;
import org.apache.maven.project.ProjectDependenciesResolver;
import org.codehaus.plexus.util.xml.Xpp3Dom;
import org.eclipse.aether.artifact.Artifact;
import org.eclipse.aether.graph.Dependency;

/**
 * An extension of Maven that writes each module's folders and test class path to a file. Unlike a
 * plug-in, it needs no download, and no module has to be built first.
 */
public final class Describe extends AbstractMavenLifecycleParticipant {
    /** Maven sets it, as components.xml asks. */
    private ProjectDependenciesResolver resolver;

    @Override
    public void afterProjectsRead(MavenSession session) throws MavenExecutionException {
        String path = session.getUserProperties().getProperty("basl.description");
        try (PrintWriter out = new PrintWriter(path, "UTF-8")) {
            for (MavenProject project : session.getProjects()) {
                line(out, "module", project.getBasedir());
                describeFolders(out, project);
                describeSettings(out, project);
                describeDependencies(out, project, session);
            }
        } catch (IOException | DependencyResolutionException failure) {
            throw new MavenExecutionException(failure.getMessage(), failure);
        }
    }

    private static void line(PrintWriter out, String key, Object value) {
        if (value != null) {
            out.print(key + "\t" + value + "\n");
        }
    }

    private static void describeFolders(PrintWriter out, MavenProject project) {
        project.getCompileSourceRoots().forEach(root -> line(out, "main", root));
        project.getTestCompileSourceRoots().forEach(root -> line(out, "test", root));
        line(out, "generated", project.getBuild().getDirectory() + "/generated-sources");
        line(out, "generated", project.getBuild().getDirectory() + "/generated-test-sources");
        line(out, "classes", project.getBuild().getOutputDirectory());
        List<Resource> resources = new ArrayList<>(project.getTestResources());
        resources.addAll(project.getResources());
        resources.forEach(resource -> line(out, "resources", resource.getDirectory()));
    }

    private static void describeSettings(PrintWriter out, MavenProject project) {
        line(out, "encoding", project.getProperties().get("project.build.sourceEncoding"));
        Plugin surefire = project.getPlugin("org.apache.maven.plugins:maven-surefire-plugin");
        Xpp3Dom settings = surefire == null ? null : (Xpp3Dom) surefire.getConfiguration();
        Xpp3Dom properties = settings == null ? null : settings.getChild("systemPropertyVariables");
        for (Xpp3Dom property : properties == null ? new Xpp3Dom[0] : properties.getChildren()) {
            String value = property.getValue() == null ? "" : property.getValue();
            line(out, "define", property.getName() + "=" + value);
        }
    }

    private void describeDependencies(PrintWriter out, MavenProject project, MavenSession session)
            throws DependencyResolutionException {
        DefaultDependencyResolutionRequest request =
                new DefaultDependencyResolutionRequest(project, session.getRepositorySession());
        request.setResolutionFilter((node, parents) -> {
            MavenProject module = moduleOf(node.getArtifact(), session);
            if (module != null && node.getDependency() != null) {
                boolean isTests = node.getArtifact().getClassifier().equals("tests");
                line(out, isTests ? "uses-tests" : "uses", module.getBasedir());
            }
            return module == null;
        });
        for (Dependency dependency : resolver.resolve(request).getResolvedDependencies()) {
            line(out, "library", dependency.getArtifact().getFile());
        }
    }

    private static MavenProject moduleOf(Artifact artifact, MavenSession session) {
        for (MavenProject module : session.getProjects()) {
            if (artifact != null && module.getGroupId().equals(artifact.getGroupId())
                    && module.getArtifactId().equals(artifact.getArtifactId())
                    && module.getVersion().equals(artifact.getBaseVersion())) {
                return module;
            }
        }
        return null;
    }
}
