// Where each name is used. One pass, by name only: the checker confirms a use when it is needed.
import { remember } from "../base/collections.js";
import { ts } from "../syntax/compiler.js";
import {
  accessedName,
  isWritten,
  declaredName,
  isParameterProperty,
  nameText,
  isAccess,
  unwrap,
  walk,
  type Access,
} from "../syntax/nodes.js";

export interface NameIndex {
  /** Identifiers that are not the name after a dot. */
  identifiers: Map<string, ts.Identifier[]>;
  /** Reads and writes of a property, and the patterns that take it. */
  accesses: Map<string, (Access | ts.BindingElement)[]>;
  /** Calls that are written `name(…)` or `receiver.name(…)`. */
  calls: Map<string, ts.CallExpression[]>;
  /** Assignments to a property. */
  writes: Map<string, Access[]>;
  /** Members of classes and object literals. */
  members: Map<string, ts.Declaration[]>;
  /** The other names that imports and exports give to a name. */
  renames: Map<string, string[]>;
  /** The classes and interfaces that extend or implement a type of this name. */
  heirs: Map<string, ts.ExpressionWithTypeArguments[]>;
  /** Functions, variables, types and the members of types. */
  declarations: Map<string, ts.Node[]>;
  accessors: Map<string, ts.AccessorDeclaration[]>;
}

export function indexNames(files: readonly ts.SourceFile[]): NameIndex {
  const index: NameIndex = {
    identifiers: new Map(),
    accesses: new Map(),
    calls: new Map(),
    writes: new Map(),
    members: new Map(),
    renames: new Map(),
    heirs: new Map(),
    declarations: new Map(),
    accessors: new Map(),
  };
  for (const file of files) walk(file, (node) => indexNode(index, node));
  return index;
}

function add<T>(map: Map<string, T[]>, name: string | undefined, item: T): void {
  if (name !== undefined) remember(map, name, () => []).push(item);
}

function indexNode(index: NameIndex, node: ts.Node): boolean {
  switch (node.kind) {
    case ts.SyntaxKind.Identifier: {
      const isName =
        (node.parent as ts.NamedDeclaration).name === node && !ts.isShorthandPropertyAssignment(node.parent);
      if (!isName) add(index.identifiers, (node as ts.Identifier).text, node as ts.Identifier);
      return false;
    }
    case ts.SyntaxKind.PropertyAccessExpression:
    case ts.SyntaxKind.ElementAccessExpression:
      add(index.accesses, accessedName(node as Access), node as Access);
      if (isWritten(node)) add(index.writes, accessedName(node as Access), node as Access);
      return true;
    case ts.SyntaxKind.CallExpression: {
      const callee = unwrap((node as ts.CallExpression).expression);
      add(
        index.calls,
        isAccess(callee) ? accessedName(callee) : ts.isIdentifier(callee) ? callee.text : undefined,
        node as ts.CallExpression,
      );
      return true;
    }
    case ts.SyntaxKind.BindingElement: {
      const element = node as ts.BindingElement;
      if (ts.isObjectBindingPattern(node.parent))
        add(index.accesses, nameText(element.propertyName ?? element.name), element);
      return true;
    }
    case ts.SyntaxKind.ImportSpecifier:
    case ts.SyntaxKind.ExportSpecifier: {
      const { propertyName, name } = node as ts.ImportOrExportSpecifier;
      add(index.renames, propertyName?.text, name.text);
      return false;
    }
    case ts.SyntaxKind.ImportClause:
      add(index.renames, declaredName(node) && "default", declaredName(node)!);
      return true;
    case ts.SyntaxKind.ExpressionWithTypeArguments: {
      const { expression } = node as ts.ExpressionWithTypeArguments;
      const name = ts.isPropertyAccessExpression(expression) ? expression.name : expression;
      if (ts.isHeritageClause(node.parent))
        add(index.heirs, nameText(name) ?? "", node as ts.ExpressionWithTypeArguments);
      return true;
    }
    case ts.SyntaxKind.FunctionDeclaration:
    case ts.SyntaxKind.VariableDeclaration:
    case ts.SyntaxKind.ClassDeclaration:
    case ts.SyntaxKind.InterfaceDeclaration:
    case ts.SyntaxKind.TypeAliasDeclaration:
    case ts.SyntaxKind.EnumDeclaration:
    case ts.SyntaxKind.MethodSignature:
    case ts.SyntaxKind.PropertySignature:
    case ts.SyntaxKind.ExportAssignment:
      add(index.declarations, declaredName(node) ?? "default", node);
      return true;
    case ts.SyntaxKind.Constructor:
      add(index.declarations, "constructor", node);
      return true;
    case ts.SyntaxKind.GetAccessor:
    case ts.SyntaxKind.SetAccessor:
      add(index.accessors, declaredName(node), node as ts.AccessorDeclaration);
      break;
    case ts.SyntaxKind.Parameter:
      if (isParameterProperty(node)) add(index.members, declaredName(node), node);
      return true;
    case ts.SyntaxKind.MethodDeclaration:
    case ts.SyntaxKind.PropertyDeclaration:
    case ts.SyntaxKind.PropertyAssignment:
    case ts.SyntaxKind.ShorthandPropertyAssignment:
      break;
    default:
      return node.kind < ts.SyntaxKind.FirstTypeNode || node.kind > ts.SyntaxKind.LastTypeNode;
  }
  add(index.members, declaredName(node), node as ts.Declaration);
  return true;
}
