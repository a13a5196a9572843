declare module "*.cowl" {
  const text: string;
  export default text;
}
